// Work that lies partly outside the timed run, so whole jobs are held against each other.
import {
  closeDataset,
  generateDataset,
  operationNamed,
  runOperation,
  spreadOf,
} from '../../out/main/engine.js';
import { verifySeconds } from './measure.js';

/** The median of jobs on newly made data, so that nothing prepared is reused. The first is verified, and not timed. */
async function jobsOf(name, sizes, options) {
  const operation = operationNamed(name);
  const totals = [];
  for (let sample = 0; sample < 4; sample++) {
    const dataset = await generateDataset(operation, sizes);
    const given = { ...options, backend: 'cuda', untuned: true, verify: sample === 0, verifySeconds };
    const { record, release } = await runOperation(operation, dataset, given, {}, false);
    if (record.verified === 'failed') throw new Error(`Wrong answer: ${record.verification.difference}`);
    if (sample > 0) totals.push(record.totals);
    await Promise.all([release(), closeDataset(dataset)]);
  }
  const medianOf = (time) => spreadOf(totals.map((each) => each[time])).median;
  return { jobMs: medianOf('jobMs'), kernelMs: medianOf('kernelMs') };
}

function withinTwice(name, operation, own, [peerName, ...peer]) {
  return {
    name,
    async measure() {
      const [found, plain] = [await jobsOf(operation, ...own), await jobsOf(operation, ...peer)];
      return {
        ms: found.jobMs,
        ceiling: `kernels ${found.kernelMs.toFixed(2)} ms against ${plain.kernelMs.toFixed(2)} ms`,
        peers: { [peerName]: plain.jobMs },
        target: '≤ 2× the peer',
        met: found.jobMs <= 2 * plain.jobMs && found.kernelMs <= 2 * plain.kernelMs,
        isJudgedByTarget: true,
      };
    },
  };
}

const circles = { circles: String(2 ** 20), points: '64' };
const table = { rows: '10000000' };
const counting = { bucket: 'bucket', quantiles: '40' };

export const followUpWorkloads = [
  withinTwice(
    'GPU whole job, 2^20 circles in space',
    'circle',
    [{ ...circles, space: true }, { space: true }],
    ['in the plane', circles, {}],
  ),
  withinTwice(
    'GPU whole job, per-bucket regression of 1e7 × 20',
    'splits',
    [table, { ...counting, target: 'x0' }],
    ['counts', table, counting],
  ),
  // The generated table has one column of whole numbers, which here is the target of a single bucket.
  withinTwice(
    'GPU whole job, per-bucket with 30 classes of 1e7 × 20',
    'splits',
    [
      { ...table, buckets: '30' },
      { quantiles: '40', target: 'bucket', task: 'classes' },
    ],
    ['counts', { ...table, buckets: '30' }, counting],
  ),
];
