// `warpbench kernel` with the real nvcc. The CUDA runtime is a stand-in, so the launch lines do the work on the host.
// test/gpu/kernel.test.js runs real kernels.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { LocalEngine } from '../../main/engine/local-engine';
import { buildProgram } from '../../main/engine/kernel/program';
import { DeviceCode } from '../../main/engine/profile/compiled';
import { npyHeader } from '../../main/formats/npy/header';
import { root } from '../../scripts/command';
import { startWarpbench, warpbench } from '../support/cli';
import { scratchFolder } from '../support/files';
import { valueOfHalf } from '../support/halves';
import { kernel } from '../support/kernel-call';
import { hasNvcc, hasTracer } from '../support/programs';
import { pipeTo } from '../support/sshd';

const scratch = scratchFolder();

// The number of threads picks what it does wrong.
const source = scratch.write(
  'sums.cu',
  `#include <cstdio>
#include <cstdlib>
void refuseLaunch();
void faultOnDevice();
#ifndef SCALE
#define SCALE 1
#endif
#define rows 7
static_assert(SCALE > 0, "SCALE must be positive");

void rowSums(int mode, float* data, int count, int width, float* sums) {
  static int calls;
  for (int row = 0; row < count; row++)
    for (int column = 0; column < width; column++) sums[row] += SCALE * data[row * width + column];
  data[0] = 1000;
  if (mode == 2) sums[1] = sums[2] = 0.5;
  if (mode == 3) sums[count + 1] = 1;
  if (mode == 4) sums[-1] = 1;
  if (mode == 5) refuseLaunch();
  if (mode == 6) faultOnDevice();
  if (mode == 7) for (volatile int spin = 1; spin;);
  if (mode == 8) abort();
  if (mode == 9) for (int line = 0; line < 20000; line++) puts("a line from a thread");
  if (mode == 10 && ++calls > 1) sums[0]++;
  if (mode == 11) sums[0] += 1e-4f;
}
int main() { puts("its own main"); }
`,
);
const usual = {
  buffer: [`data:float32=${scratch.write('data.csv', '1,2\n3,4\n10,20\n')}`, 'sums=float32[data_rows]'],
  launch: 'rowSums(threads.x, data, data_rows, data_columns, sums)',
  threads: '1',
  expect: `sums=${scratch.write('sums.csv', '3\n7\n30\n')}`,
  nvcc: `-cudart none ${scratch.path('runtime.o')}`,
};
const run = (changes, env) => kernel(source, { ...usual, ...changes }, env);

describe.skipIf(!hasNvcc || !hasTracer)("a user's kernel", () => {
  beforeAll(() => {
    execFileSync('nvcc', ['-c', `${root}test/support/host_runtime.cpp`, '-o', scratch.path('runtime.o')]);
  });

  test('its time and verdict come before it is profiled', async () => {
    const engine = new LocalEngine();
    const expected = await engine.openArray(Float32Array.of(0), { shape: [1, 1], order: 'row' });
    const events = [];
    await engine.runKernel(
      {
        source: { path: source, folder: scratch.folder },
        buffers: [{ name: 'sums', dtype: 'float32', sides: ['1'], expected: expected.id }],
        launch: 'sums[0] = 0;',
        given: { nvcc: usual.nvcc },
      },
      { onForecast: (verdict) => events.push(verdict), onProgress: (stage) => events.push(stage) },
    );
    expect(events.slice(-2)).toEqual([expect.stringMatching(/s\. The answer is right\.$/), 'Running']);
  });

  test('each repeat starts from the same buffers, and the answer is checked, saved and recorded', () => {
    const [saved, record, report] = ['saved.csv', 'run.json', 'run.html'].map(scratch.path);
    const { status, stdout, stderr, points } = run({
      repeat: 7,
      cache: 'cold',
      save: `sums=${saved}`,
      record,
      report,
    });
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(/^blocks,threads,defines,median_ms,noise,verified,/);
    expect(points).toMatchObject([{ threads: '1', verified: 'full', samples: '7', outcome: 'best' }]);
    expect(stderr).not.toMatch(/its own main|warning/);
    expect(readFileSync(saved, 'utf8').split('\n').slice(-4)).toEqual(['3', '7', '30', '']);
    const { verified, tables, profile } = JSON.parse(readFileSync(record, 'utf8'));
    expect([verified, tables[0].name, profile.sources[0].file]).toEqual(['full', 'points', 'sums.cu']);
    expect(readFileSync(report, 'utf8')).toMatch(/warpbench kernel \S+sums.cu --buffer/);
  });

  test('each fault marks its point with its cause, and the sweep goes on', () => {
    const { status, stderr, points } = run({ threads: '2,3,4,5,6,7,8,9,10,11,1', timeout: 2, repeat: 3 });
    expect(points.map(({ verified, outcome }) => [verified, outcome.replace(/^(best|tie)$/, '')])).toEqual([
      [
        'failed',
        '2 of the 3 values of sums differ from the expected ones: sums[1] is 0.5, not 7; sums[2] is 0.5, not 30.',
      ],
      ['failed', 'It wrote to sums[4], and sums has 3 values.'],
      ['failed', 'It wrote to sums[-1], and sums has 3 values.'],
      ['no', 'The launch was refused: invalid configuration argument.'],
      ['failed', 'It failed on the GPU: an illegal memory access was encountered.'],
      ['no', 'It did not end within 2 s.'],
      ['no', 'The program crashed with SIGABRT in the launch lines.'],
      ['full', ''],
      ['failed', expect.stringContaining('Its first run was right, and a later one was not.')],
      ['full', ''],
      ['full', ''],
    ]);
    expect(stderr).toContain('With threads 3: It wrote to sums[4]');
    expect(points.filter(({ median_ms }) => median_ms !== '')).toHaveLength(3);
    expect([status, stderr.length < 20_000]).toEqual([1, true]);
    expect(run({ threads: '11', tolerance: 1e-6 }).points[0].verified).toBe('failed');
  });

  test('with nothing expected, points are held to the first, and one that does not build is marked', () => {
    const { status, points } = run({ expect: [], threads: '1,2', define: 'SCALE=1,0,2', repeat: 1 });
    expect(points.map(({ defines, verified }) => `${defines} ${verified}`)).toEqual([
      ...['SCALE=1 no', 'SCALE=1 failed', 'SCALE=0 no', 'SCALE=0 no', 'SCALE=2 failed', 'SCALE=2 failed'],
    ]);
    expect(points[2].outcome).toMatch(/sums.cu\(9\): error.*SCALE must be positive/);
    expect(points[4].outcome).toContain("differ from the first point's: sums[0] is 6, not 3");
    expect(status).toBe(1);
  });

  test('a file in column order is uploaded so, and is compared by row and column', () => {
    const inColumns = Buffer.concat([
      npyHeader("'<i8'", [2, 3], true),
      Buffer.from(BigInt64Array.of(1n, 4n, 2n, 5n, 3n, 2n ** 60n + 1n).buffer),
    ]);
    const call = (last) =>
      run({
        buffer: [`a=${scratch.write('columns.npy', inColumns)}`, 'first=int64[2*a_rows]'],
        launch: 'first[0] = a[1];',
        threads: [],
        expect: [
          `a=${scratch.write('rows.csv', `1,2,3\n4,5,${last}\n`)}`,
          `first=${scratch.write('first.csv', '4,0,0,0\n')}`,
        ],
      });
    expect(call(2n ** 60n + 1n)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('a lies in column order'),
    });
    expect(call(2n ** 60n).stderr).toContain('a[1, 2] is 1152921504606846977, not 1152921504606846976');
  });

  describe('long buffers, which are converted and compared in blocks', () => {
    const codes = { Float64Array: "'<f8'", BigInt64Array: "'<i8'" };
    const endingIn = (name, last) => {
      const values =
        typeof last === 'bigint' ? new BigInt64Array(5000).fill(100n) : new Float64Array(5000).fill(100);
      values[4999] = last;
      const header = npyHeader(codes[values.constructor.name], [5000], false);
      return scratch.write(name, Buffer.concat([header, Buffer.from(values.buffer)]));
    };

    test.each([
      ['float32', 1.0009, 1, /^$/],
      ['float32', 1.0011, 1, /a\[4999\] is 1.0010999\d+, not 1\./],
      ['float32', NaN, NaN, /^$/],
      ['float32', NaN, 1, /is NaN, not 1\./],
      ['float32', 1, NaN, /is 1, not NaN/],
      ['float32', Infinity, Infinity, /^$/],
      ['float32', -Infinity, Infinity, /is -Infinity, not Infinity/],
      ['float32', 1e39, 1, /holds 1e\+39, which is no float32/],
      ['uint64', 2n ** 53n + 1n, 2n ** 53n + 1n, /^$/],
      ['uint64', 2n ** 53n + 1n, 2n ** 53n, /is 9007199254740993, not 9007199254740992/],
      ['uint64', -1n, 1n, /holds -1, which is no uint64/],
      ['uint64', 0.5, 1n, /holds 0.5, which is no uint64/],
      ['uint64', NaN, 1n, /holds NaN, which is no uint64/],
    ])('as %s, a last value of %s is held against %s', (dtype, last, wanted, fault) => {
      const { status, stderr } = run({
        ...{ buffer: `a:${dtype}=${endingIn('given.npy', last)}`, launch: ';', threads: [], repeat: 1 },
        expect: `a=${endingIn('wanted.npy', wanted)}`,
      });
      expect(status === 0 ? '' : stderr).toMatch(fault);
    });
  });

  // CUDA's own conversions are the independent answer.
  describe.each([
    ['float16', '__half', '__double2half'],
    ['bfloat16', '__nv_bfloat16', '__double2bfloat16'],
  ])('buffers of %s', (dtype, type, round) => {
    const halves = scratch.write(
      `${dtype}.cu`,
      `#include <cuda_bf16.h>
#include <cuda_fp16.h>
void compare(const double* wide, const ${type}* narrow, int count, int* wrong) {
  for (int at = 0; at < count; at++) {
    const ${type} wanted = ${round}(wide[at]);
    *wrong += isnan(wide[at]) ? !isnan((float)narrow[at]) : memcmp(&wanted, narrow + at, 2) != 0;
  }
}`,
    );
    const values = Float64Array.from({ length: 1 << 16 }, (_, bits) => valueOfHalf(bits, dtype));
    const npyOf = (name, numbers) =>
      scratch.write(
        `${dtype}-${name}.npy`,
        Buffer.concat([npyHeader("'<f8'", [numbers.length], false), Buffer.from(numbers.buffer)]),
      );
    const runHalves = (options) => kernel(halves, { nvcc: usual.nvcc, repeat: 1, ...options });

    test('are rounded as CUDA rounds, also on either side of every tie', () => {
      const ties = values.map((value, bits) => (value + values[bits + 1]) / 2).filter(Number.isFinite);
      const near = [1 - 2 ** -24, 1, 1 + 2 ** -24].flatMap((factor) => [...ties].map((tie) => tie * factor));
      const path = npyOf('ties', Float64Array.from([...values, ...near, 1e-300]));
      const { points, stderr } = runHalves({
        buffer: [`wide=${path}`, `narrow:${dtype}=${path}`, 'wrong=int32[1]'],
        launch: 'compare(wide, narrow, wide_rows, wrong);',
        expect: `wrong=${scratch.write('zero.csv', '0\n')}`,
      });
      expect(points, stderr).toMatchObject([{ verified: 'full' }]);
    });

    test("keep a file's own type, and every value is checked and saved as it is", async () => {
      const saved = scratch.path(`${dtype}-saved.npy`);
      const bits = scratch.write(`${dtype}.bin`, Uint16Array.from(values.keys()));
      const { points, stderr } = runHalves({
        ...{ buffer: [`a=${bits}`, `copy=${dtype}[a_rows]`], dtype, shape: '65536x1' },
        launch: `const ${type}* own = a; memcpy(copy, own, 2 * a_rows);`,
        ...{ expect: `copy=${npyOf('all', values)}`, tolerance: 0, save: `copy=${saved}` },
      });
      expect(points, stderr).toMatchObject([{ verified: 'full' }]);
      expect(stderr).toContain(`a is uploaded in its file's own type, ${dtype}.`);
      const floats = new Float32Array(new Uint8Array(readFileSync(saved).subarray(-4 << 16)).buffer);
      expect(Float64Array.from(floats)).toEqual(values);
    });

    test('may be off by one unit in the last place, and not by two', () => {
      const { points } = runHalves({
        buffer: `a=${dtype}[1]`,
        launch: '*a = 1.0; *(uint16_t*)a += threads.x;',
        threads: '1,2',
        expect: `a=${scratch.write('one.csv', '1\n')}`,
      });
      expect(points.map(({ verified }) => verified)).toEqual(['full', 'failed']);
    });
  });

  test.each([
    [
      { buffer: [usual.buffer[0].replace('float32', 'half'), usual.buffer[1]] },
      /launch\(1\): error[^]*data is __half\*/,
    ],
    [
      { buffer: [...usual.buffer, `big:float16=${scratch.write('big.csv', '65519\n65520\n')}`] },
      /holds 65,?520, which is no float16/,
    ],
    [
      { buffer: [usual.buffer[0].replace(':float32', ''), usual.buffer[1]] },
      /launch\(1\): error[^]*data is double\*/,
    ],
    [
      { buffer: [`data:float32=${scratch.write('huge.csv', '1\n1e300\n1\n')}`, usual.buffer[1]] },
      /holds 1e\+300, which is no float32/,
    ],
    [{ define: 'rows=8' }, /sums.cu defines rows itself/],
    [{ buffer: [usual.buffer[0], 'sums=float32[data_row]'] }, /"data_row" is not a length.*data_rows/],
    [
      { buffer: [usual.buffer[0], 'sums=float32[2]'] },
      /sums is 2 × 1, but the numbers of sums.csv are 3 × 1/,
    ],
    [{ buffer: [...usual.buffer, 'threads=int8[1]'] }, /name threads is taken/],
    [{ expect: 'sum=sums.csv' }, /no buffer "sum"/],
    [{ blocks: '4,8' }, /do not use blocks/],
    [{ threads: [] }, /use threads, so give it a value/],
    [{ launch: [] }, /Give the lines that launch it/],
  ])('wrong call %# is refused with its cause', (changes, cause) => {
    expect(run(changes)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  });

  const serverIn = (home) => ({ WARPBENCH_SSH: pipeTo(home).WARPBENCH_SSH.replace(/PATH='.*?'/, '') });

  test('a server compiles an uploaded kernel again only when it or its header changes', () => {
    const env = serverIn(scratch.path('server'));
    const builds = scratch.path('server/.warpbench/builds');
    const path = scratch.write('uploaded.cu', '#include "uploaded.h"\n');
    const outcomeWith = (value) => {
      scratch.write('uploaded.h', `const int value = ${value};\n`);
      const options = { remote: 'pipe', buffer: 'a=int32[1]', launch: '*a = value;', nvcc: usual.nvcc };
      const { points } = kernel(path, { ...options, expect: `a=${scratch.write('one.csv', '1\n')}` }, env);
      return [
        points[0].verified,
        readdirSync(builds).map((each) => statSync(`${builds}/${each}/nvcc.log`).mtimeMs),
      ];
    };
    const first = outcomeWith(1);
    expect(first).toEqual(['full', [expect.any(Number)]]);
    expect(outcomeWith(1)).toEqual(first);
    expect(outcomeWith(2)[0]).toBe('failed');
  });

  test('it runs on a server too', () => {
    const env = serverIn(scratch.path('server'));
    const record = scratch.path('there.json');
    const ran = run({ remote: 'pipe', save: `sums=${scratch.path('there.npy')}`, record }, env);
    expect(JSON.parse(readFileSync(record, 'utf8')).profile.kernelRun.best.medianMs).toBe(
      Number(ran.points[0].median_ms),
    );
    expect(ran.points, ran.stderr).toMatchObject([{ verified: 'full' }]);
    expect(warpbench('run', 'argmax', scratch.path('there.npy'), '--axis', 'column').stdout).toContain(
      '0,2,30',
    );
  });

  test('commands that run the same kernel at the same time do not disturb each other', async () => {
    const path = scratch.write('shared.cu', 'const int one = 1;\n');
    const flags = ['--buffer', 'a=int32[1]', '--launch', '*a = one;', `--nvcc=${usual.nvcc}`];
    const start = () =>
      startWarpbench('kernel', path, ...flags, '--expect', `a=${scratch.path('one.csv')}`).ended;
    scratch.write('one.csv', '1\n');
    for (const { status, stdout, stderr } of await Promise.all([start(), start(), start()]))
      expect([status, stdout], stderr).toEqual([0, expect.stringContaining(',full,')]);
  });

  test('a build is kept until its source or a header changes, and can be built with counters each time', async () => {
    const wrapping = {
      source: {
        path: scratch.write(
          'fill.cu',
          '#include "value.h"\n__global__ void fill(int* out) {\n  out[threadIdx.x] = VALUE;\n}\n',
        ),
        folder: scratch.folder,
      },
      launch: 'fill<<<1, 32>>>(out);',
      buffers: [{ name: 'out', dtype: 'int32', rows: 32, columns: 1 }],
      flags: [],
      cards: '',
    };
    const build = async () => {
      const folder = mkdtempSync(scratch.path('run-'));
      let said = '';
      const built = await buildProgram(wrapping, [], folder, { onOutput: (text) => (said += text) });
      const [{ ptx, sites }] = new DeviceCode(built, scratch.folder).instrumented();
      expect(sites).toMatchObject([{ file: 'fill.cu', line: 3, access: 'store' }]);
      const counting = await built.rebuild([ptx], {});
      expect([counting.startsWith(folder), spawnSync(counting).status]).toEqual([true, 2]);
      rmSync(folder, { recursive: true });
      return { wasCompiled: said.includes('value.h is read'), ptx: built.modules[0].ptx };
    };
    const writeHeader = (value) =>
      scratch.write('value.h', `#warning value.h is read\n#define VALUE ${value}\n`);
    writeHeader(1234);
    const first = await build();
    expect(first.wasCompiled).toBe(true);
    expect(await build()).toEqual({ ...first, wasCompiled: false });
    writeHeader(98765);
    expect(await build()).toEqual({ wasCompiled: true, ptx: expect.stringContaining('98765') });
    expect((await build()).wasCompiled).toBe(false);
  });
});
