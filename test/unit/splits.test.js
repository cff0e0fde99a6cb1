import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matrixOf, runTask } from '../../main/core/native';
import { closeDataset, generateDataset, openDataset } from '../../main/engine/input/datasets';
import { splits } from '../../main/operations/splits';
import { warpbench } from '../support/cli';
import { cancelDuring, datasetOf, failureOf, rowsOf, run } from '../support/engine';
import { scratchFolder } from '../support/files';
import { askPython, pythonHas } from '../support/python';
import { describeSplits, splitsOf } from '../support/splits-suite';

const scratch = scratchFolder();
const cpu = { backend: 'cpu' };
const small = () =>
  openDataset(scratch.write('small.csv', 'a,name,b\n1,p,10\n2,q,20\n3,r,30\n4,s,40\n5,t,50'));
const file = scratch.write;

describeSplits('cpu', ['tuned', 'reference'], fc.record({ workers: fc.constantFrom('1', '2', '7') }));

describe('thresholds', () => {
  const pairsOf = async (options) =>
    (await splitsOf(await small(), { ...cpu, ...options })).counts.map(
      (row) => `${row[0]}<${row[1]}:${row[3]}`,
    );

  test.each([
    [{ quantiles: '3', features: 'b' }, ['b<20:1', 'b<30:2', 'b<40:3']],
    [{ thresholds: ' 25, 2.5,25', features: 'b,a' }, ['a<2.5:2', 'a<25:5', 'b<2.5:0', 'b<25:2']],
    [{ thresholdsFile: file('column.txt', '25\n2.5\n'), features: 'a' }, ['a<2.5:2', 'a<25:5']],
    [{ thresholdsFile: file('row.txt', '25,2.5'), features: 'a' }, ['a<2.5:2', 'a<25:5']],
    [{ thresholdsFile: file('titled.csv', 'cut\n25') }, ['a<25:5', 'b<25:2']],
    [{ thresholdsFile: file('each.csv', 'B,a\n25,2.5\n15,') }, ['a<2.5:2', 'b<15:1', 'b<25:2']],
    [{ thresholdsFile: file('one.csv', 'b\n25') }, ['b<25:2']],
  ])('%o', async (options, expected) => {
    expect(await pairsOf(options)).toEqual(expected);
  });

  test.skipIf(!pythonHas('numpy'))("quantiles and counts equal NumPy's", () => {
    const [data, counts] = ['data.npy', 'counts.npy'].map(scratch.path);
    const planted = warpbench(
      'generate',
      'splits',
      '--out',
      data,
      '--rows',
      '5001',
      '--features',
      '3',
      '--buckets',
      '9',
    ).stdout;
    const given = ['run', 'splits', data, '--bucket', '3', '--backend', 'cpu'];
    warpbench(...given, '--quantiles', '6', '--out', counts);
    const script = `
import json, sys, numpy
data, counts = map(numpy.load, sys.argv[1:])
cuts = numpy.quantile(data[:, :3], numpy.arange(1, 7) / 7, axis=0).T
left = [numpy.bincount(data[data[:, f] < t, 3].astype(int), minlength=9) for f in range(3) for t in cuts[f]]
print(json.dumps([float(abs(counts["threshold"][::9] - cuts.ravel()).max()), bool((counts["left"] == numpy.ravel(left)).all())]))`;
    expect(askPython('-c', script, data, counts)).toEqual([expect.closeTo(0, 14), true]);

    const best = warpbench(...given, '--thresholds', '0.25,0.5,0.75', '--table', 'best')
      .stdout.trim()
      .split('\n')
      .slice(1);
    const [[feature, threshold]] = best.map((line) => line.split(',')).sort((a, b) => b[2] - a[2]);
    expect(planted).toContain(`\n${feature},x${feature},${threshold}`);
  });
});

describe('a bucket file', () => {
  test.each([
    ['numbers', { bucketFile: file('numbers.txt', 'group\n7\n7\n-1\n7\n-1') }, [-1, 7]],
    ['raw', { bucketFile: file('raw.bin', Int16Array.of(7, 7, -1, 7, -1)), bucketDtype: 'int16' }, [-1, 7]],
    ['text', { bucketFile: file('text.txt', 'y\r\ny\r\nx\r\ny\r\nx\r\n') }, ['x', 'y']],
    ['text with a header', { bucketFile: file('titled.txt', 'kind\ny\ny\nx\ny\nx\n\n') }, ['x', 'y']],
  ])('of %s', async (_, options, [first, second]) => {
    const { counts } = await splitsOf(await small(), {
      ...cpu,
      ...options,
      features: 'a',
      thresholds: '3.5',
    });
    expect(counts).toEqual([
      ['a', 3.5, first, 1, 1, 0],
      ['a', 3.5, second, 2, 1, 0],
    ]);
  });
});

test.each([
  [{ thresholds: '' }, 'thresholds', /Give thresholds/],
  [{ quantiles: '3' }, 'quantiles', /only one/],
  [{ thresholds: '1,,2' }, 'thresholds', /numbers between commas/],
  [{ thresholds: 'nan' }, 'thresholds', /numbers between commas/],
  [{ features: 'name' }, 'features', /holds text/],
  [{ value: 'name' }, 'value', /holds text/],
  [{ bucket: 'name', bucketFile: 'b.txt' }, 'bucketFile', /not both/],
  [{ bucketFile: file('short.txt', 'x\ny') }, 'bucketFile', /5 values.*2 × 1/],
  [{ bucketFile: file('untyped.bin', new Int32Array(5)) }, 'bucketFile', /type is not known/],
  [{ thresholds: '', thresholdsFile: file('bare.csv', '1,2\n3,4') }, 'thresholdsFile', /needs a header/],
  [{ thresholds: '', thresholdsFile: file('other.csv', 'a,c\n3,4') }, 'thresholdsFile', /no column "c"/],
  [
    { thresholds: '', thresholdsFile: file('part.csv', 'a\n3'), features: 'a,b' },
    'thresholdsFile',
    /no column for "b"/,
  ],
])('refuses %o', async (options, field, message) => {
  const failure = await failureOf(splitsOf(await small(), { ...cpu, thresholds: '1', ...options }));
  expect(failure).toEqual({ code: 'input', field, message: expect.stringMatching(message) });
});

test('a result too big to hold is refused with its size', async () => {
  const dataset = await generateDataset(splits, { rows: '1000000', features: '2' });
  const { message } = await failureOf(
    splitsOf(dataset, { ...cpu, bucket: 'x0', features: 'x1', quantiles: '100000' }),
  );
  expect(message).toMatch(/1,000,000 buckets at 100,000 pairs .* need 745\.\d+ GiB/);
});

test('100,000 buckets, which workers share by features, and the table outlives its data', async () => {
  const dataset = await generateDataset(splits, {
    rows: '200000',
    features: '6',
    buckets: '100000',
    skew: '0.3',
  });
  const { record, result } = await run('splits', dataset, {
    ...cpu,
    bucket: 'bucket',
    quantiles: '5',
    workers: '7',
    verify: true,
    verifySeconds: '60',
  });
  expect(record.verified).toBe('full');
  await closeDataset(dataset);
  expect(rowsOf({ ...result.tables[0], rows: 1 })[0].slice(0, 3)).toEqual(['x0', expect.any(Number), 0]);
});

test('verification fails a wrong count', async () => {
  const { request } = await splits.prepare(await datasetOf(scratch, [[1], [2]]), { thresholds: '2' }, {});
  // Three uint64 as pairs of int32: left, present and missing.
  const verdictOn = (left) =>
    runTask('splits', 'verify', {
      ...request,
      counts: matrixOf('int32', 6, [left, 0, 2, 0, 0, 0]),
      seconds: 3,
    });
  expect((await verdictOn(1)).outcome).toBe('full');
  expect((await verdictOn(2)).outcome).toBe('failed');
});

test('a long run can be cancelled', async () => {
  const options = { ...cpu, variant: 'reference', quantiles: '500' };
  expect(
    (await failureOf(run('splits', await generateDataset(splits), options, cancelDuring('Running')))).code,
  ).toBe('cancelled');
});
