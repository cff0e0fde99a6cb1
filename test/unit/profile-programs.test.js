// `warpbench profile` on real processes. A mock of the driver and CUPTI stands in for the GPU.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { tracksOf } from '../../common/profile/tracks';
import { parseRecord } from '../../common/records/parse-record';
import { bin, warpbench } from '../support/cli';
import { scratchFolder } from '../support/files';
import { kernel } from '../support/kernel-call';
import { buildMock, canMock } from '../support/mock-cuda';
import { inRoot } from '../support/programs';

const scratch = scratchFolder();
const recordPath = scratch.path('record.json');
const savedRecord = () => parseRecord(readFileSync(recordPath, 'utf8'), 'record.json');
const scale = '_Z5scaleIfEvPT_';
let mock;

function profile(...args) {
  const extra = typeof args.at(-1) === 'object' ? args.pop() : {};
  return warpbench('profile', '--record', recordPath, ...args, { ...mock.environment, ...extra });
}
const steps = (text, ...options) => profile(...options, '--', mock.program, ...text.split(' '));

function isAlive(pid) {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

describe.skipIf(!canMock)('with the tracer, nvcc and CUPTI', () => {
  beforeAll(() => void (mock = buildMock(scratch)));

  test("a kernel's table of advice leaves out the pinned copies after its last launch", () => {
    const runtime = scratch.path('runtime.o');
    execFileSync('nvcc', ['-c', inRoot('test/support/host_runtime.cpp'), '-o', runtime]);
    const adviceFor = (threads) =>
      kernel(
        scratch.write('copies.cu', 'extern "C" void mock(const char*);\n'),
        {
          launch: `mock("start"); mock("f"); for (int n = 0; n < 12; n++) mock("download"); if (threads.x == 2) mock("f");`,
          nvcc: `-cudart none ${runtime} -Xlinker ${mock.library}`,
          ...{ threads, repeat: 1, lines: 'no', table: 'advice' },
        },
        mock.environment,
      );
    expect(adviceFor(2).stdout).toContain('manySmall');
    expect(adviceFor(1)).toMatchObject({ status: 0, stdout: expect.not.stringContaining('manySmall') });
  });

  test('a command gives its kernels, copies, calls and ranges', () => {
    const { status, stdout } = steps(
      `start allocate open upload ${scale} query ${scale} f wait close download`,
    );
    expect(status).toBe(0);
    expect(stdout.split('\n').slice(1, 3)).toEqual([
      'scale<float>,2,0.2,0.1,1000,32x8,64,0.5,1024,,0,void scale<float>(float*)',
      'f,1,0.1,0.1,1000,32x8,64,0.5,1024,,0,f',
    ]);
    const record = savedRecord();
    expect(record.device).toMatchObject({
      name: 'Mock card',
      driver: 'CUDA 13.0',
      limits: { multiprocessors: 100 },
    });
    expect(record.notices).toEqual([]);
    expect(record.spans.map(({ name, startMs, bytes }) => [name, startMs, bytes])).toEqual([
      ['cudaMalloc', 0, 4096],
      ['copy in, pageable', 0.02, 1000],
      ['scale<float>', 0.07, 0],
      ['scale<float>', 0.17, 0],
      ['f', 0.27, 0],
      ['cudaDeviceSynchronize', 0.37, 0],
      ['copy out, pinned', 0.38, 1000],
    ]);
    expect(record.profile.ranges).toEqual([{ name: 'a step <b>', startMs: 0.02, endMs: 0.38, depth: 0 }]);
    expect(tracksOf(record).map(({ label }) => label)).toEqual([
      'ranges',
      'CUDA calls',
      'stream 7',
      'stream 13',
    ]);
  });

  test('child processes share one clock, and the program keeps its input and its own options', () => {
    const script = `read word; echo "$word $1"; printf problem >&2; ${mock.program} start ${scale}; ${mock.program} start ${scale}`;
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [bin, 'profile', '--record', recordPath, '--table', 'copies', '--', 'sh', '-c', script, '--', '--help'],
      { input: 'typed\n', encoding: 'utf8', env: { ...process.env, ...mock.environment } },
    );
    expect([status, stdout]).toEqual([0, 'direction,memory,count,bytes,total_ms\n']);
    expect(stderr).toContain('typed --help\n');
    expect(stderr).toContain('problem');
    const [first, second] = savedRecord().spans;
    expect(second.process).not.toBe(first.process);
    // The mock sleeps for 50 ms as it starts.
    expect(second.startMs).toBeGreaterThan(50);
  });

  test.each([
    ['crash', [], 'crashed with SIGSEGV', undefined],
    ['pause kill', [], 'crashed with SIGKILL', 'ended abruptly'],
    ['endless hang', ['--timeout', '1.5'], 'was ended after 1.5 s', 'A launch of endless had not ended'],
  ])('after "%s" the profile so far is kept', (ending, options, failure, notice) => {
    const { status, stdout, stderr } = steps(`start ${scale} ${ending}`, ...options);
    expect([status, stdout]).toEqual([1, expect.stringContaining('scale<float>,1,')]);
    expect(stderr).toContain(`warpbench: The program ${failure}. This is its profile so far.`);
    expect(savedRecord().notices).toEqual(notice ? [expect.stringContaining(notice)] : []);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])(
    '%s leaves no process, not even one that ignores SIGTERM in a session of its own',
    async (signal, status) => {
      const stubborn = `setsid sh -c 'trap "" TERM; echo stubborn $$; exec sleep 100' &`;
      const script = `${stubborn} ${mock.program} start ${scale}; echo own $$; exec sleep 100`;
      const child = spawn(
        process.execPath,
        [bin, 'profile', '--record', recordPath, '--', 'sh', '-c', script],
        {
          env: { ...process.env, ...mock.environment, TMPDIR: scratch.folder },
        },
      );
      let said = '';
      child.stderr.on('data', (text) => (said += text));
      await expect.poll(() => said.match(/\d+/g)?.length, { timeout: 30_000 }).toBe(2);
      const pids = said.match(/\d+/g);
      child.kill(signal);
      expect((await once(child, 'exit'))[0]).toBe(status);
      await expect.poll(() => pids.filter(isAlive), { timeout: 30_000 }).toEqual([]);
      if (status) expect(savedRecord()).toMatchObject({ incomplete: true, kernels: [{ launches: 1 }] });
    },
  );

  test('says why no work was seen', () => {
    const reasonOf = ({ status, stderr }) => (status === 1 ? stderr : `status ${status}`);
    expect(reasonOf(profile('--', 'true'))).toMatch(/^warpbench: No work of a GPU was seen\. \w/);
    expect(reasonOf(steps('start'))).toContain('uses CUPTI itself');
    expect(reasonOf(steps(`subscribe start ${scale}`))).toContain('CUPTI serves one profiler at a time');
    const lost = profile('--', mock.program, 'start', { WARPBENCH_CUPTI: '/no/libcupti.so.13' });
    expect(reasonOf(lost)).toMatch(/CUPTI 13 did not load \(\/no\/libcupti.*cuda-cupti/);
  });

  test('a .cu file is built, traced, built again and counted on a sample of its launches', () => {
    const source = scratch.write(
      'my prögram.cu',
      `#include <cstdio>
      extern "C" void mock(const char*);
      template <typename T> __global__ void scale(T* data) {
        data[8 * threadIdx.x] = 0;
      }
      int main(int count, char** words) {
        int launches = 0;
        if (count > 9) scale<<<1, 1>>>((float*)0);
        mock("start");
        scanf("%d", &launches);
        while (launches--) mock("${scale}");
        puts(words[1]);
      }`,
    );
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [
        bin,
        'profile',
        source,
        '--nvcc',
        `-arch=sm_90 -Xlinker '${mock.library}'`,
        '--table',
        'lines',
        '--record',
        recordPath,
        '--',
        'once',
      ],
      {
        stdio: [openSync(scratch.write('input', '100')), 'pipe', 'pipe'],
        encoding: 'utf8',
        env: { ...process.env, ...mock.environment },
      },
    );
    expect([status, stderr.match(/^once$/gm)], stderr).toEqual([0, ['once']]);
    // The first 16, and the 32nd and the 64th.
    expect(stdout.split('\n')[1]).toBe('my prögram.cu,4,scale<float>,global,store,18,576,72,,32,,');
    expect(stderr).toContain('The counts are of 18 of 100 launches of scale<float>.');
    expect(stderr).toContain('Advice: Scattered writes, in scale<float> at my prögram.cu:4');
    const { stages, kernels } = savedRecord();
    expect(stages.map(({ name }) => name)).toEqual([
      'start',
      'build',
      'run',
      'read',
      'count',
      'summarise',
      'write',
    ]);
    expect(kernels).toMatchObject([{ times: { totalMs: 10 }, place: { line: 3 }, spillBytes: 0 }]);
  });

  test('a build that cannot be counted is profiled all the same, and says so', () => {
    const source = scratch.write(
      'virtual.cu',
      `extern "C" void mock(const char*);
      __global__ void k(int* data) { *data = 1; }
      int main() { mock("start"); mock("_Z1kPi"); }`,
    );
    const { status, stdout, stderr } = profile(
      source,
      `--nvcc=-arch=compute_80 -code=compute_80 -Xlinker ${mock.library}`,
    );
    expect([status, stdout]).toEqual([0, expect.stringContaining('\nk,1,')]);
    expect(stderr).toContain('The lines were not counted, since this build assembles no PTX.');
    expect(stderr).toContain('Not checked');
  });

  test("--check puts compute-sanitizer's errors into the record, and fails", () => {
    mkdirSync(scratch.path('bin'));
    const log = [
      'Invalid __global__ write of size 4 bytes',
      '    at void scale<float>(T1 *)+0x50 in a.cu:4',
      'ERROR SUMMARY: 1 error',
    ];
    const script = `#!/bin/sh\nprintf '========= %s\\n' '${log.join("' '")}' > "\${4#--log-file=}"`;
    chmodSync(scratch.write('bin/compute-sanitizer', script), 0o755);
    const environment = { PATH: `${scratch.path('bin')}:${process.env.PATH}` };
    const { status, stdout } = profile(
      '--check',
      '--table',
      'advice',
      '--',
      mock.program,
      'start',
      scale,
      environment,
    );
    expect([status, stdout]).toEqual([
      1,
      expect.stringContaining('\nmemoryError,scale<float>,a.cu,4,Invalid __global__ write'),
    ]);
  });

  test('refuses what it cannot build or start', () => {
    const broken = scratch.write('broken.cu', '__global__ void k() {\n  nothing();\n}\n');
    const bare = { PATH: '/none', CUDA_HOME: '/none' };
    const refusals = [
      [[broken], 2, /broken\.cu does not build:\n.*broken\.cu\(2\): error: identifier "nothing"/],
      [[broken, bare], 1, /nvcc was not found.*cuda-nvcc/],
      [['--check', '--', '/bin/true', bare], 1, /compute-sanitizer was not found.*cuda-sanitizer/],
      [[scratch.write('$(a).cu', '')], 2, /path holds "\$"/],
      [[scratch.path('none.cu')], 2, /no such file/],
      [[broken, '--nvcc', '"-O3'], 2, /quotation mark is not closed. \(--nvcc\)/],
      [['--', 'no-such-program'], 2, /Cannot start no-such-program: there is no such program/],
      [['--', broken], 2, /not a program that you may run/],
      [['--lines', 'yes', '--', 'true'], 2, /applies only to a \.cu file/],
      [['python', 'train.py'], 2, /put "--" before it/],
      [[broken, '--report', broken], 2, /is also the input/],
      [[], 2, /Name a \.cu file/],
    ];
    for (const [args, status, message] of refusals)
      expect(profile(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
  });
});
