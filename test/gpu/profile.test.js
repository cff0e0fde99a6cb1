// The real driver and CUPTI. What needs no GPU is in test/unit/profile-*.test.js.
import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { adviceOn } from '../../common/lab/advice';
import { parseRecord } from '../../common/records/parse-record';
import { DeviceCode } from '../../main/engine/profile/compiled';
import { build } from '../../main/engine/profile/nvcc';
import { countRun } from '../../main/engine/profile/runs';
import { startWarpbench } from '../support/cli';
import { hasGpu, noGpuReason } from '../support/engine';
import { scratchFolder } from '../support/files';
import { examplePath, exampleRules, hasNvcc, hasTracer, inRoot, lineWith } from '../support/programs';
import { python } from '../support/python';

const scratch = scratchFolder();
const [accesses, faults] = ['accesses', 'faults'].map((name) => inRoot(`test/programs/${name}.cu`));
const succeeds = (...command) => hasGpu && spawnSync(command[0], command.slice(1)).status === 0;

/** The limit ends a counting run that hangs. */
async function profile(...args) {
  const path = scratch.path(`${randomUUID()}.json`);
  const limit = args.includes('--timeout') ? [] : ['--timeout', '45'];
  const { status, stderr } = await startWarpbench('profile', '--record', path, ...limit, ...args).ended;
  expect(status, stderr).toBeLessThan(2);
  return { status, stderr, ...parseRecord(readFileSync(path, 'utf8'), path) };
}

const obstacle = noGpuReason ?? (hasNvcc && hasTracer ? '' : 'nvcc or the tracer is missing.');

// The tests run side by side, since most of their time is the compiler's.
describe.skipIf(obstacle).concurrent(`profiling on the GPU ${obstacle}`, () => {
  test('counts each form of access as its addresses say', async () => {
    const {
      status,
      stderr,
      profile: { lines },
      kernels,
      device,
    } = await profile(accesses, '--lines', 'yes');
    expect(status, stderr).toBe(0);
    expect(device.limits.multiprocessors).toBeGreaterThan(0);
    expect(
      kernels.map(({ countedLaunches }) => countedLaunches),
      stderr,
    ).toEqual(Array(12).fill(1));
    const requests = 2 ** 16 / 32;
    const loadOf = (kernel, space = 'global', file = 'accesses.cu') =>
      lines.find(
        (line) =>
          line.kernel === kernel && line.space === space && line.access === 'load' && line.file === file,
      );
    const each = (transactions, ideal, lanes = 32) => ({
      requests,
      lanes: lanes * requests,
      transactions: transactions * requests,
      idealTransactions: ideal * requests,
    });
    expect(loadOf('strided<float, 1>')).toMatchObject({
      ...each(5, 4),
      line: lineWith(accesses, '// strided'),
    });
    expect(loadOf('strided<float, 8>')).toMatchObject({ ...each(32, 4), strideBytes: 32 });
    expect(loadOf('strided<float4, 2>')).toMatchObject(each(32, 16));
    expect(loadOf('strided<char, 5>')).toMatchObject({ requests: 256 * 4, lanes: 256 * 105 });
    expect(loadOf('inlined', 'global', 'gather.cuh')).toMatchObject(each(12, 4));
    expect(loadOf('generic', 'shared')).toMatchObject(each(2, 1, 16));
    expect(loadOf('predicated')).toMatchObject({ requests, lanes: Math.floor((2 * 2 ** 16) / 3) });
    expect(loadOf('banks<float>', 'shared')).toMatchObject(each(4, 1));
    expect(loadOf('banks<float2>', 'shared')).toMatchObject(each(4, 2));
    expect(loadOf('banks<float4>', 'shared')).toMatchObject(each(8, 4));
  });

  test('a counted program prints what the plain one prints', async () => {
    mkdirSync(scratch.path('same'));
    const where = { folder: scratch.folder, scratch: scratch.path('same') };
    const code = new DeviceCode(
      await build({ path: accesses, ...where }, [], where.scratch, {}),
      where.folder,
    );
    let printed = '';
    const runnable = { ...where, arguments: [], timeoutMs: 30_000, sharesInput: false };
    const { kernels } = await countRun(runnable, code, undefined, { onOutput: (text) => (printed += text) });
    expect([kernels.size, printed]).toEqual([12, execFileSync(code.build.output, { encoding: 'utf8' })]);
  });

  test.each(Object.entries(exampleRules))(
    '%s gets %s on its line, and not when mended',
    async (name, rule) => {
      const [slow, mended] = await Promise.all(
        [[], ['--', 'mended']].map((rest) => profile(examplePath(name), '--lines', 'yes', ...rest)),
      );
      expect([slow.status, mended.status], slow.stderr + mended.stderr).toEqual([0, 0]);
      const linesOf = (record) =>
        adviceOn(record).flatMap((finding) => (finding.rule === rule ? [finding.place?.line] : []));
      expect(linesOf(slow), slow.stderr).toEqual([lineWith(examplePath(name), '// Slow')]);
      expect(linesOf(mended), mended.stderr).toEqual([]);
      expect(
        adviceOn(mended).filter(({ kernel }) => kernel),
        mended.stderr,
      ).toEqual([]);
      if (name === 'waits') expect(slow.profile.ranges).toMatchObject([{ name: 'steps' }]);
      if (name === 'short-launches')
        expect(slow.kernels).toMatchObject([{ launches: 100_000, countedLaunches: 28 }]);
      if (name !== 'float64' && name !== 'too-small') expect(mended.profile.output).toBe(slow.profile.output);
    },
  );

  test.each([
    ['crash', [], 'crashed with SIGSEGV'],
    ['hang', ['--timeout', '5'], 'was ended after 5 s'],
  ])('a program that ends in a %s keeps its first kernel', async (fault, options, failure) => {
    const { status, kernels, profile: own } = await profile(faults, ...options, '--', fault);
    expect([status, own.failure]).toEqual([1, expect.stringContaining(failure)]);
    expect(kernels).toMatchObject([{ name: 'fill', launches: 1 }]);
  });

  test('a reset loses nothing, and a graph is timed and not counted', async () => {
    expect(await profile(faults, '--', 'reset')).toMatchObject({
      status: 0,
      kernels: [{ launches: 1, countedLaunches: 1 }],
    });
    const graph = await profile(faults, '--', 'graph');
    expect(graph).toMatchObject({
      status: 0,
      kernels: [{ launches: 4 }],
      notices: ['The counts are of 1 of 4 launches of fill.'],
    });
  });

  test('child processes are traced, with their allocations and waits', async () => {
    execFileSync('nvcc', ['-arch=native', faults, '-o', scratch.path('faults')]);
    const { kernels, spans } = await profile(
      '--',
      'sh',
      '-c',
      '"$0" none && "$0" none',
      scratch.path('faults'),
    );
    expect(kernels).toMatchObject([{ name: 'fill', launches: 2 }]);
    expect(new Set(spans.map(({ process }) => process)).size).toBe(2);
    expect(spans.filter(({ name }) => name === 'cudaMalloc')).toMatchObject([
      { bytes: 1024 },
      { bytes: 1024 },
    ]);
    expect(spans.filter(({ name }) => name === 'cudaDeviceSynchronize')).toHaveLength(2);
  });

  test.skipIf(!succeeds('compute-sanitizer', '--version'))(
    '--check puts a write past the end on its line',
    async () => {
      const { status, profile: own } = await profile(faults, '--check', '--', 'overrun');
      expect([status, own.errors[0]]).toMatchObject([
        1,
        { kernel: 'fill', place: { file: 'faults.cu', line: lineWith(faults, '// fill') } },
      ]);
      expect(await profile(faults, '--check', '--', 'none')).toMatchObject({
        status: 0,
        profile: { errors: [] },
      });
    },
  );

  test.skipIf(process.getuid?.() !== 0)('it needs no privileges', ({ onTestFinished }) => {
    // The checkout, the temporary folder and Node itself may all lie where only root can look.
    const copy = mkdtempSync('/tmp/warpbench-user-');
    onTestFinished(() => rmSync(copy, { recursive: true }));
    for (const part of ['package.json', 'bin', 'out/main', 'build/Release', 'assets/programs'])
      cpSync(inRoot(part), `${copy}/${part}`, { recursive: true });
    cpSync(process.execPath, `${copy}/node`);
    chmodSync(copy, 0o777);
    const { status, stdout, stderr } = spawnSync(
      './node',
      ['bin/warpbench.js', 'profile', 'assets/programs/atomics.cu', '--table', 'advice'],
      {
        ...{ cwd: copy, uid: 65_534, gid: 65_534, encoding: 'utf8' },
        env: { ...process.env, HOME: copy, TMPDIR: copy, WARPBENCH_HOME: copy },
      },
    );
    expect([status, stdout], stderr).toEqual([0, expect.stringContaining('contendedAtomics')]);
  });

  describe('with PyTorch', () => {
    const withTorch = test.skipIf(!succeeds(python, '-c', 'import torch'));
    const work = 'x = torch.ones(1 << 20).cuda(); [(x * 2).sum().item() for _ in range(20)]';

    withTorch('a script is traced, with its ranges', async () => {
      const record = await profile(
        '--',
        python,
        '-c',
        `import torch\nwith torch.cuda.nvtx.range('all'): ${work}`,
      );
      expect(record.status, record.stderr).toBe(0);
      expect(record.profile.ranges).toMatchObject([{ name: 'all' }]);
      expect(record.profile.copies).toContainEqual(expect.objectContaining({ direction: 'd2h', count: 20 }));
    });

    withTorch('one that uses torch.profiler is traced in full, or says that it was not', async () => {
      const record = await profile(
        '--',
        python,
        '-c',
        `import torch\ntorch.ones(1).cuda()\nwith torch.profiler.profile(): ${work}`,
      );
      const isWhole = record.profile.copies.some(({ count }) => count === 20);
      expect(isWhole || record.stderr.includes('uses CUPTI itself'), record.stderr).toBe(true);
    });
  });
});
