import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { adviceFootnote, adviceOn } from '../../common/lab/advice';
import { cardLimits } from '../../common/lab/cards';
import { occupancyOf } from '../../common/lab/occupancy';
import { profileRows, profileSentences } from '../../common/profile/comparison';
import { shortNames } from '../../common/profile/kernel-names';
import { describeWork } from '../../common/profile/words';
import { joinWords, splitWords } from '../../common/shell-words';
import { errorsIn, obstacleIn } from '../../main/engine/profile/sanitizer';
import { scratchFolder } from '../support/files';
import { madeUpProfile } from '../support/profiles';
import { examplePath, exampleRules, hasNvcc, lineWith } from '../support/programs';

const scratch = scratchFolder();
const repeated = (count, ...events) => Array.from({ length: count }, () => events).flat();
const upload = (bytes, memory, us, gap) => ({ kind: 'h2d', bytes, memory, us, gap });
const wait = { call: 'cudaDeviceSynchronize', us: 8 };
const [twice, addOne] = [{ name: 'twice(float*, int)' }, { name: 'addOne(float*)' }];

test.each([
  ['few-blocks', [{ ...twice, blocks: 4 }], [twice]],
  ['partial-warp', [{ ...twice, threads: 40 }], [{ ...twice, threads: 1000 }]],
  ['too-small', [{ ...twice, blocks: 1, us: 2 }], [twice]],
  ['small-copies', repeated(100, upload(1024, 'pinned', 1, 5)), [upload(1 << 20, 'pinned', 20)]],
  ['pageable-copies', [upload(1 << 24, 'pageable', 2000), addOne], [upload(1 << 24, 'pinned', 400), addOne]],
  [
    'waits',
    repeated(20, { ...addOne, us: 20, gap: 6 }, wait),
    [...repeated(20, { ...addOne, us: 20, gap: 1 }), wait],
  ],
  ['short-launches', repeated(1000, { ...addOne, us: 1, gap: 2, blocks: 1 }), [addOne]],
])(
  'a timeline like that of %s gets its finding on its line, and a healthy one none',
  (name, slow, mended) => {
    const sources = [{ file: 'a.cu', text: readFileSync(examplePath(name), 'utf8') }];
    const place = { file: 'a.cu', line: lineWith(examplePath(name), '// Slow') };
    expect(adviceOn(madeUpProfile(slow, { sources }))).toMatchObject([{ rule: exampleRules[name], place }]);
    expect(adviceOn(madeUpProfile(mended, { sources }))).toEqual([]);
  },
);

test('a call that could be on several lines is put on none', () => {
  const call = 'cudaMemcpy(a, b, n, cudaMemcpyHostToDevice);';
  const lineIn = (text) =>
    adviceOn(madeUpProfile([upload(1 << 24, 'pageable')], { sources: [{ file: 'a.cu', text }] }))[0].place
      ?.line;
  expect([`${call}\n${call}`, `// ${call}\n${call}`].map(lineIn)).toEqual([undefined, 2]);
});

const loads = (line, transactions, kernel = 'work') => ({
  ...{ file: 'a.cu', line, kernel, space: 'global', access: 'load' },
  ...{ requests: 100, lanes: 3200, transactions, idealTransactions: 400 },
});

test('errors come first, then findings by cost, and what costs next to nothing is left out', () => {
  const record = madeUpProfile([{}, { name: 'helper', us: 5 }], {
    lines: [loads(3, 1600), loads(4, 3200), loads(5, 500), loads(9, 3200, 'helper')],
    errors: [{ title: 'Invalid read', details: '', count: 1 }],
  });
  expect(adviceOn(record).map(({ rule, place, costMs }) => [rule, place?.line, costMs])).toEqual([
    ['memoryError', undefined, 0],
    ['uncoalesced', 4, 2800 / 5300],
    ['uncoalesced', 3, 1200 / 5300],
  ]);
});

test("two shared values in a warp, and a library's lines, get no finding", () => {
  const twoRows = { ...loads(3, 200), idealTransactions: 100 };
  const sources = [{ file: 'a.cu', text: '' }];
  for (const line of [twoRows, { ...loads(3, 3200), file: 'radix_sort.cuh' }])
    expect(adviceOn(madeUpProfile([{}], { sources, lines: [line] }))).toEqual([]);
});

test.each([
  ['bins that share sectors', { transactions: 20_000 }, ['globalAtomics']],
  ['bins that lie apart', { transactions: 250_000 }, ['globalAtomics']],
  ['one counter for each thread', { transactions: 40_000, strideBytes: 4 }, []],
  ['one lane of each warp', { requests: 320_000, transactions: 320_000, idealTransactions: 320_000 }, []],
])('atomics in global memory on %s', (_, counts, rules) => {
  const many = { access: 'atomic', requests: 10_000, lanes: 320_000, idealTransactions: 20_000 };
  const lines = [
    { ...loads(3, 0), ...many, ...(counts.strideBytes && { idealTransactions: 40_000 }), ...counts },
  ];
  expect(adviceOn(madeUpProfile([{}], { lines })).map(({ rule }) => rule)).toEqual(rules);
});

test("the math library's array is not blamed on the user", () => {
  const ruleFor = (text) =>
    adviceOn(
      madeUpProfile([{}], {
        sources: [{ file: 'a.cu', text }],
        lines: [{ ...loads(1, 400), space: 'local' }],
      }),
    )[0].rule;
  expect(['y = sinf(x);', 'y = a[i]; // sinf(x)'].map(ruleFor)).toEqual(['largeAngles', 'localArray']);
});

test('the split of the time leaves out the start of CUDA', () => {
  // Half of a made-up call lies before the work.
  const record = madeUpProfile([
    { call: 'cudaMalloc', us: 400_000 },
    upload(1 << 20, 'pinned', 300, 0),
    { us: 100, gap: 0 },
  ]);
  expect(describeWork(record)).toBe('GPU 400 µs: copy in 75%, kernel 25%, after 200 ms of start-up');
});

test('what was not measured is not called fine', () => {
  expect(adviceFootnote(madeUpProfile([{}]))).toMatch(/^Not checked.*coalescing.*spills/);
  const counted = madeUpProfile([{}], {
    kernels: { work: { countedLaunches: 1, spillBytes: 0 } },
    lines: [loads(3, 400)],
  });
  expect(adviceFootnote(counted)).toBe('Nothing stands out in this run.');
});

test('a comparison follows a renamed kernel, and lines that an edit has moved or changed', () => {
  const version = (name, us, text, lines) =>
    madeUpProfile([{ name: `${name}()`, us }, { name: 'same(int)' }], {
      kernels: { [name]: { countedLaunches: 2 } },
      sources: [{ file: 'a.cu', text }],
      lines: lines.map(([line, sectors]) => loads(line, sectors, name)),
    });
  const runs = [
    version('slow', 4000, 'a = x[8 * i];\nb = y[i];\nc = z[i];', [
      [1, 3200],
      [2, 400],
      [3, 400],
    ]),
    version('fast', 2000, 'a = x[i];\n// New.\nb = y[i];', [
      [1, 400],
      [3, 400],
    ]),
  ];
  expect(profileRows(runs, 'kernels')).toMatchObject([
    { kernel: 'slow → fast', speedup: 2 },
    { kernel: 'same', speedup: 1 },
  ]);
  expect(
    profileRows(runs, 'lines').map((row) => [
      row.baseline_line,
      row.line,
      row.baseline_transactions,
      row.transactions,
    ]),
  ).toEqual([
    [1, 1, 1600, 200],
    [2, 3, 200, 200],
    [3, null, 200, null],
  ]);
  runs[1].profile.failure = 'The program crashed.';
  expect(profileSentences(runs)[0]).toBe('Profile 2 has no speed-up, since it did not reach its end.');
  expect(profileRows(runs, 'kernels')[0].speedup).toBeNull();
});

test('short names stay apart', () => {
  const long = (functor, type) =>
    `void lib::(anonymous namespace)::each<4, lib::${functor}<${type}>, std::array<char*, 3ul>, unsigned long long, true>(int)`;
  const names = [
    long('Add', 'float'),
    long('Add', 'double'),
    long('Mul', 'float'),
    'k(int)',
    'k(float*)',
    'a::m()',
    'b::m()',
    'triton_poi_0',
  ];
  const short = shortNames(names);
  expect(names.map((name) => short.get(name))).toEqual([
    ...['each<…Add…> (float)', 'each<…Add…> (double)', 'each<…Mul…>'],
    ...['k (int)', 'k (float)', 'm (a)', 'm (b)', 'triton_poi_0'],
  ]);
  fc.assert(
    fc.property(fc.uniqueArray(fc.string({ unit: fc.constantFrom(...'ab<>():* ') })), (any) => {
      expect(new Set(shortNames(any).values()).size).toBe(any.length);
    }),
  );
});

test('words survive quoting, and nothing in them is expanded', () => {
  expect(splitWords(`a\\ b "c \\"d" '$HOME' * ""`, 'field')).toEqual(['a b', 'c "d', '$HOME', '*', '']);
  fc.assert(
    fc.property(
      fc.array(fc.string()),
      (words) => void expect(splitWords(joinWords(words), 'field')).toEqual(words),
    ),
  );
});

describe("compute-sanitizer's log", () => {
  const logOf = (text) => text.replace(/^/gm, '========= ');
  const report = (frame) => `Invalid __global__ read of size 4 bytes
    at ${frame}
    by thread (1,0,0) in block (2,0,0)
    Address 0x10 is out of bounds
    and is 1 bytes after the nearest allocation at 0x0 of size 16 bytes`;

  test.each([
    'k(int *)+0x50 in a b.cu:14',
    '0x50 in k(int *) in a b.cu:14',
    'k(int *):0x50 in a b.cu:14',
    '0x50 in a b.cu:14:k(int *)',
  ])('is read with frames such as %s', (frame) => {
    const log = logOf(
      `COMPUTE-SANITIZER\n${report(frame)}\n\n${report(frame)}\n\nProgram hit cudaErrorLaunchFailure (error 719).\n\nERROR SUMMARY: 3 errors`,
    );
    expect(errorsIn(log, ([first]) => first)).toMatchObject([
      {
        ...{ count: 2, kernel: 'k(int *)', place: { path: 'a b.cu', line: 14 } },
        details: expect.stringContaining(
          'by thread (1,0,0) in block (2,0,0): address 0x10 is out of bounds and is 1 bytes after',
        ),
      },
      { title: 'Program hit cudaErrorLaunchFailure (error 719)', count: 1 },
    ]);
    expect(obstacleIn(log)).toBeUndefined();
  });

  test('is no clean bill if the check did not get to its end', () => {
    const log = logOf(
      "COMPUTE-SANITIZER\nError: process didn't terminate successfully\n    The application may have hit an error.",
    );
    expect([errorsIn(log, () => undefined), obstacleIn(log)]).toEqual([
      [],
      "process didn't terminate successfully",
    ]);
    expect(obstacleIn('')).toBe('it gave no summary');
  });
});

test.skipIf(!hasNvcc)("occupancy is that of the toolkit's own calculator, on each card", () => {
  const source = scratch.write(
    'occupancy.cpp',
    `#include <cuda_occupancy.h>
    #include <cstdio>
    int main() {
      cudaOccDeviceProp card; cudaOccFuncAttributes kernel; cudaOccDeviceState state; cudaOccResult result;
      card.maxThreadsPerBlock = kernel.maxThreadsPerBlock = 1024; card.warpSize = 32; card.numSms = 1;
      card.regsPerBlock = card.regsPerMultiprocessor = 65536; card.sharedMemPerBlock = 49152;
      for (int threads; scanf("%d %d %d %zu %zu %d %d %zu", &card.computeMajor, &card.computeMinor, &card.maxThreadsPerMultiprocessor,
           &card.sharedMemPerMultiprocessor, &card.reservedSharedMemPerBlock, &threads, &kernel.numRegs, &kernel.sharedSizeBytes) == 8;) {
        card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor - card.reservedSharedMemPerBlock;
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, threads, 0)) return 1;
        printf("%d ", result.activeBlocksPerMultiprocessor);
      }
    }`,
  );
  execFileSync('nvcc', [source, '--cudart=none', '-nodlink', '-o', scratch.path('occupancy')]);
  const anyLaunch = fc.tuple(
    fc.integer({ min: 1, max: 1024 }),
    fc.integer({ min: 8, max: 255 }),
    fc.nat(49_152),
  );
  const launches = [[32, 16, 0], ...fc.sample(anyLaunch, 200)];
  for (const [card, limits] of cardLimits) {
    const {
      maxThreadsPerMultiprocessor: threads,
      sharedBytesPerMultiprocessor: shared,
      reservedSharedBytes,
    } = limits;
    const input = launches.map((launch) =>
      [card.slice(3, -1), card.at(-1), threads, shared, reservedSharedBytes, ...launch].join(' '),
    );
    const blocks = execFileSync(scratch.path('occupancy'), { input: input.join('\n'), encoding: 'utf8' });
    expect(
      launches.map((launch) => occupancyOf(...launch, limits).blocksPerMultiprocessor).join(' '),
      card,
    ).toBe(blocks.trim());
  }
});
