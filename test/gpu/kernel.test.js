import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { adviceOn } from '../../common/lab/advice';
import { ladders } from '../../common/lab/ladders';
import { parseRecord } from '../../common/records/parse-record';
import { warpbench } from '../support/cli';
import { hasGpu } from '../support/engine';
import { scratchFolder } from '../support/files';
import { kernel } from '../support/kernel-call';
import { starterIn } from '../support/starters';

describe.skipIf(!hasGpu)("a user's kernel on the GPU", () => {
  const scratch = scratchFolder();
  // The number of blocks picks what it does wrong.
  const source = scratch.write(
    'rowmax.cu',
    `__global__ void rowMax(const float* data, int rows, int columns, int* best) {
  if (gridDim.x == 1) best[rows] = 1;
  if (gridDim.x == 2) best[1ll << 40] = 1;
  while (gridDim.x == 3 && ((volatile int*)best)[0] == 0) {}
  int row = blockIdx.x * blockDim.x + threadIdx.x, at = 0;
  if (row >= rows) return;
  for (int column = 1; column < columns; column++) if (data[row * columns + column] > data[row * columns + at]) at = column;
  best[row] = at;
  if (gridDim.x == 33) printf("row %d\\n", row);
}
`,
  );
  function run(changes) {
    const planted = warpbench(
      'generate',
      'argmax',
      '--out',
      scratch.path('data.npy'),
      '--rows',
      '4096',
      '--columns',
      '1024',
    ).stdout;
    const answer = scratch.write('answer.csv', planted.replace(/^[^,]*,([^,]*),.*$/gm, '$1'));
    return kernel(source, {
      buffer: [`data=${scratch.path('data.npy')}`, 'best=int32[data_rows]'],
      launch: 'rowMax<<<blocks, threads>>>(data, data_rows, data_columns, best);',
      expect: `best=${answer}`,
      ...changes,
    });
  }

  test('the fastest right point is profiled, with its finding on its line', () => {
    const { status, stderr, points } = run({
      blocks: '32,64',
      threads: '128,256',
      record: scratch.path('run.json'),
    });
    expect(status, stderr).toBe(0);
    expect(points.map(({ verified }) => verified)).toEqual(['full', 'full', 'full', 'full']);
    const { tables } = JSON.parse(readFileSync(scratch.path('run.json'), 'utf8'));
    expect(tables.find(({ name }) => name === 'advice').head.map((row) => row.slice(0, 4))).toContainEqual([
      'uncoalesced',
      'rowMax',
      'rowmax.cu',
      '7',
    ]);
  });

  test('a kernel reads float16 and writes bfloat16', () => {
    const halves = scratch.write(
      'halves.cu',
      `#include <cuda_bf16.h>
#include <cuda_fp16.h>
__global__ void twice(const __half* in, __nv_bfloat16* out) {
  out[threadIdx.x] = __float2bfloat16(2 * __half2float(in[threadIdx.x]));
}
`,
    );
    const { points, stderr } = kernel(halves, {
      buffer: [`in:float16=${scratch.write('in.csv', '1.5\n-3\n0.25\n')}`, 'out=bfloat16[in_rows]'],
      launch: 'twice<<<1, in_rows>>>(in, out);',
      ...{ expect: `out=${scratch.write('out.csv', '3\n-6\n0.5\n')}`, tolerance: 0 },
    });
    expect(points, stderr).toMatchObject([{ verified: 'full' }]);
  });

  test('faults are marked, and the points after them run', () => {
    const { points } = run({ blocks: '1,2,3,4,32', threads: '128,2048', timeout: 2 });
    expect(points.filter(({ threads }) => threads === '128').map(({ outcome }) => outcome)).toEqual([
      'It wrote to best[4096], and best has 4,096 values.',
      expect.stringContaining('illegal memory access'),
      'It did not end within 2 s.',
      expect.stringContaining('differ from the expected ones'),
      'best',
    ]);
    expect(points.at(-1).outcome).toContain('The launch was refused');
  });

  test.each(Object.keys(ladders))(
    'each step of the starter of %s is right, and has the finding that it claims',
    (operation) => {
      for (const { run, flaw } of starterIn(scratch.path(operation), operation)) {
        const path = scratch.path('step.json');
        const { status, stdout, stderr } = run('--record', path);
        expect([status, stdout], stderr).toEqual([0, expect.stringContaining(',full,')]);
        const findings = adviceOn(parseRecord(readFileSync(path, 'utf8'), path));
        if (flaw?.finding) expect(findings.map(({ rule }) => rule)).toContain(flaw.finding);
      }
    },
    120_000,
  );

  test('a flood of printf is cut short, and the answer stands', () => {
    const { status, stderr } = run({ blocks: '33', threads: '128' });
    expect([status, stderr]).toEqual([0, expect.stringContaining('Only the first 16,000 characters')]);
  });

  test.each([
    [{ launch: 'rowMax<<<blocks, threads>>>(data, nothing);' }, '"nothing" is undefined'],
    [{ buffer: [`data=${scratch.path('data.npy')}`, 'best=float32[data_rows]'] }, 'best is float*'],
  ])('what does not build is refused, case %#', (changes, words) => {
    expect(run({ blocks: '32', threads: '128', ...changes })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  });

  test('an illegal address is put on its line', () => {
    expect(run({ blocks: '2', threads: '128' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('rowmax.cu:3'),
    });
  });
});
