import { expect, test } from 'vitest';
import { kernelSweepCharts } from '../../common/lab/study-charts';
import { editsOf, profileSentences } from '../../common/profile/comparison';
import { errorsIn, proposeLaunch } from '../../common/profile/kernel-source';

test('launch lines and buffers are proposed from the first signature', () => {
  const source = `// __global__ void old(int* a)
__global__ void __launch_bounds__(256) rowMax(const double* __restrict__ data, int rows, /* a, b */ int cols,
    unsigned long long best[], uint8_t *marks, float scale) {}
__global__ void second() {}`;
  expect(proposeLaunch(source)).toEqual({
    launch: 'rowMax<<<blocks, threads>>>(data, data_rows, data_columns, best, marks, scale);',
    buffers: [
      { name: 'data', dtype: 'float64', isInput: true },
      { name: 'best', dtype: 'uint64', isInput: false },
      { name: 'marks', dtype: 'uint8', isInput: false },
    ],
  });
});

test.each([
  ['const __half* __restrict__', 'float16', 'a'],
  ['half*', 'float16', 'a'],
  ['__nv_bfloat16 const*', 'bfloat16', 'a'],
  ['signed char*', 'int8', 'a'],
  ['unsigned char*', 'uint8', 'a'],
  ['char*', 'int8', '(char*)a'],
  ['bool*', 'uint8', '(bool*)a'],
  ['const half2*', 'float16', '(half2*)a'],
  ['__nv_bfloat162*', 'bfloat16', '(__nv_bfloat162*)a'],
  ['const float4*', 'float32', '(float4*)a'],
  ['double2*', 'float64', '(double2*)a'],
  ['uchar4*', 'uint8', '(uchar4*)a'],
  ['int2*', 'int32', '(int2*)a'],
  ['ulonglong2*', 'uint64', '(ulonglong2*)a'],
])('%s gets a buffer of %s', (type, dtype, argument) => {
  expect(proposeLaunch(`__global__ void k(${type} a)`)).toMatchObject({
    launch: `k<<<blocks, threads>>>(${argument});`,
    buffers: [{ dtype }],
  });
});

test("a parameter's name says nothing of its type", () => {
  expect(proposeLaunch('__global__ void k(float* half, float int2[])')).toMatchObject({
    launch: 'k<<<blocks, threads>>>(half, int2);',
    buffers: [{ dtype: 'float32' }, { dtype: 'float32' }],
  });
});

test('a length is proposed only where it can mean nothing else', () => {
  const argumentsOf = (list) => proposeLaunch(`__global__ void k(${list})`).launch.split('>>>')[1];
  expect(argumentsOf('float* a, int n')).toBe('(a, a_rows * a_columns);');
  expect(argumentsOf('float* a, int rows, int n')).toBe('(a, a_rows, n);');
  expect(argumentsOf('float* a, int m, int n')).toBe('(a, m, n);');
  expect(argumentsOf('float4* a, int n')).toBe('((float4*)a, n);');
  expect(argumentsOf('void')).toBe('();');
  expect(proposeLaunch('int main() {}')).toBeUndefined();
});

test("both compilers' errors are found, in the one file", () => {
  const message =
    'a.cu does not build:\na.cu(3): error: one\na.cu(4): warning: no\nb.cu(5): error: no\na.cu:7:2: fatal error: two';
  expect(errorsIn(message, 'a.cu')).toEqual([
    [3, 'error: one'],
    [7, 'fatal error: two'],
  ]);
});

test('two runs compare by their fastest right points, beside what was edited', () => {
  const runOf = (text, medianMs) => ({
    device: {},
    profile: {
      sources: [{ file: 'a.cu', text }],
      kernelRun: { launch: 'k();', best: medianMs && { medianMs, noise: 0.02 } },
    },
  });
  const runs = [
    runOf('a\nb\nc\nd', 8),
    runOf('a\nb\nC\nd', 2),
    runOf('a\nb\nc\nd'),
    runOf('a\nb\nc\nd', 7.99),
  ];
  expect(profileSentences(runs).slice(0, 3)).toEqual([
    expect.stringMatching(/^Profile 2 against 1: .*\(4× faster\)\.$/),
    'Profile 3 has no speed-up, since it has no right point.',
    expect.stringContaining('within the noise'),
  ]);
  expect(editsOf(runs)).toEqual([{ title: 'Profile 2: a.cu, from line 2', lines: [' b', '-c', '+C', ' d'] }]);
});

test('a sweep charts what was varied, and leaves out wrong points', () => {
  const point = (variant, blocks, threads, medianMs, verified = 'full') => ({
    ...{ variant, blocks: blocks && [blocks, 1, 1], threads: threads && [threads, 1, 1] },
    ...{ verified, timing: { medianMs, noise: 0.5 } },
  });
  const chartsOf = (...points) => kernelSweepCharts({ points: points.map((each) => point(...each)) });
  expect(chartsOf(['', 1, 32, 2], ['', 1, 64, 1, 'failed'])).toEqual([]);
  expect(chartsOf(['', undefined, 64, 2], ['', undefined, 32, 4])).toMatchObject([
    { x: { title: 'threads' }, series: [{ x: [32, 64], y: [4, 2] }] },
  ]);
  expect(chartsOf(['A=1', 2, 32, 2], ['A=2', 2, 32, 4])).toMatchObject([
    { x: { labels: ['A=1', 'A=2'] }, series: [{ y: [2, 4], errors: [1, 2] }] },
  ]);
  expect(chartsOf(['', 1, 32, 8], ['', 2, 32, 4], ['', 2, 64, 2])).toMatchObject([
    { series: [{ x: [32, 64, 128], y: [8, 4, 2] }] },
    {
      title: 'Blocks × threads',
      series: [
        {
          z: [
            [0.25, 0.5],
            [null, 1],
          ],
        },
      ],
    },
  ]);
});
