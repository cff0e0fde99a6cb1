// The pool hands a run the buffers of the one before, which may hold the right answer already.
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { generateDataset } from '../../main/engine/input/datasets';
import { runSweep } from '../../main/engine/lab/sweep';
import { runOperation } from '../../main/engine/run/run';
import { argmax } from '../../main/operations/argmax';
import { hasGpu, noGpuReason, rowsOf } from '../support/engine';

const withBrokenVariant = { ...argmax, variants: [...argmax.variants, { name: 'writes-nothing', help: '' }] };
const given = { backend: 'cuda', resident: true };

describe.skipIf(!hasGpu)(`a kernel that writes nothing ${noGpuReason ?? ''}`, () => {
  test.each([{}, { repeat: '2' }])('fails verification after a right run, with %o', async (more) => {
    const dataset = await generateDataset(argmax);
    const runWith = (variant, verify) =>
      runOperation(withBrokenVariant, dataset, { ...given, ...more, variant, verify });
    async function getsEarlierAnswer() {
      const right = await runWith('thread-per-row', true);
      expect(right.record.verified).toBe('full');
      const stale = await runWith('writes-nothing', false);
      return isDeepStrictEqual(rowsOf(stale.result.tables[0]), rowsOf(right.result.tables[0]));
    }
    // Unverified, it gives the earlier answer. So the failure below is not for want of one in its buffers. The pool
    // may hand out its blocks in another order until it has seen the same run a few times.
    await expect.poll(getsEarlierAnswer, { timeout: 20_000 }).toBe(true);
    expect((await runWith('writes-nothing', true)).record.verified).toBe('failed');
  });

  test('is marked wrong in a sweep, and gets no time', async () => {
    const options = {
      ...given,
      variant: 'thread-per-row,writes-nothing',
      blocks: '1',
      threads: '32',
      timeLimit: '0.01',
    };
    const { points } = await runSweep(withBrokenVariant, await generateDataset(argmax), options);
    expect(
      points.map(({ variant, verified, note, timing }) => [variant, verified, note, timing !== undefined]),
    ).toEqual([
      ['thread-per-row', 'full', undefined, true],
      ['writes-nothing', 'failed', 'wrong result', false],
    ]);
  });
});
