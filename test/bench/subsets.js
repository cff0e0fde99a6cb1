import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import {
  closeDataset,
  generateDataset,
  LocalEngine,
  npyHeader,
  operationNamed,
} from '../../out/main/engine.js';
import { seededUniform } from '../support/random.js';
import { kernelsMs, residentAndCold, timedRun, timePeers, withData } from './measure.js';

const onGpu = { ...residentAndCold, target: 'y' };
const searchRepeats = 7;

function writeList(path, count, size, columns) {
  const uniform = seededUniform(1);
  const entries = new Int32Array(count * size);
  for (let row = 0; row < count; row++) {
    const subset = new Set();
    while (subset.size < size) subset.add(Math.floor(uniform() * columns));
    entries.set([...subset], row * size);
  }
  writeFileSync(path, Buffer.concat([npyHeader("'<i4'", [count, size], false), Buffer.from(entries.buffer)]));
}

async function listed(dataset, path) {
  const list = path.replace(/\.npy$/, '-list.npy');
  writeList(list, 2 ** 20, 8, 100);
  const ms = kernelsMs(await timedRun('subsets', dataset, { ...onGpu, list }));
  return { ms, peers: await timePeers('subsets_list', path, list), target: '≤ 0.4 ms', met: ms <= 0.4 };
}

async function searchMs(dataset, options) {
  return (await timedRun('subsets', dataset, options, searchRepeats)).repeats.wallMs.median;
}

async function exhaustive(dataset, path) {
  const ms = await searchMs(dataset, { ...onGpu, search: 'exhaustive' });
  const rate = (2 ** 36 / ms) * 1000;
  const peers = await timePeers('subsets_exhaustive', path);
  return {
    ms,
    ceiling: `${rate.toExponential(2).replace('+', '')} subsets/s`,
    peers,
    target: '≥ 1e11 subsets/s',
    met: rate >= 1e11,
  };
}

function pruned(predictors, mostMs) {
  const measure = async (dataset, path) => {
    const ms = await searchMs(dataset, onGpu);
    // leaps takes minutes on 50.
    const peers = predictors <= 40 ? await timePeers('subsets_leaps', path) : {};
    return { ms, peers, target: `≤ ${mostMs} ms`, met: ms <= mostMs };
  };
  return {
    name: `GPU subsets, pruned, ${predictors} predictors`,
    measure: withData('subsets', { predictors }, measure),
  };
}

/** The time of a search differs widely between tables, so these rows take five, and give that of one rank. */
function overTables(name, predictors, options, rank, mostMs) {
  const measure = async () => {
    const times = [];
    for (let seed = 1; seed <= 5; seed++) {
      const dataset = await generateDataset(
        operationNamed('subsets'),
        { predictors: String(predictors) },
        {},
        seed,
      );
      times.push((await timedRun('subsets', dataset, { target: 'y', ...options }, 3)).repeats.wallMs.median);
      await closeDataset(dataset);
    }
    times.sort((a, b) => a - b);
    const ceiling = `from ${times[0].toFixed(0)} to ${times[4].toFixed(0)} ms`;
    return { ms: times[rank], ceiling, peers: {}, target: `≤ ${mostMs} ms`, met: times[rank] <= mostMs };
  };
  return { name, measure };
}

async function fewOfMany(dataset) {
  const ms = await searchMs(dataset, { backend: 'cuda', target: 'y', maxSize: '4' });
  return { ms, peers: {}, target: '≤ 500 ms', met: ms <= 500 };
}

async function onCpu(dataset, path) {
  const ms = await searchMs(dataset, { backend: 'cpu', target: 'y' });
  const peers = await timePeers('subsets_leaps', path);
  return { ms, peers, target: '≥ 10× leaps', met: peers['R leaps'] && peers['R leaps'] >= 10 * ms };
}

function tenFolds(backend, sizes, description) {
  const measure = async (dataset) => {
    const one = await searchMs(dataset, { backend, target: 'y' });
    const ms = await searchMs(dataset, { backend, target: 'y', folds: '10' });
    return {
      ms,
      ceiling: `${(ms / one).toFixed(1)}× one search`,
      peers: {},
      target: '≤ 12× one search',
      met: ms <= 12 * one,
    };
  };
  return {
    name: `${backend === 'cuda' ? 'GPU' : 'CPU'} subsets, 10 folds, ${description}`,
    measure: withData('subsets', sizes, measure, false),
  };
}

/** The shards run one after another, and their merged table must be that of the single search, which is verified. */
function eightShards(backend, sizes, options, description) {
  const measure = async (dataset) => {
    const given = { backend, target: 'y', ...options };
    const whole = await timedRun('subsets', dataset, given, 1);
    const shards = [];
    for (let index = 0; index < 8; index++)
      shards.push({
        name: `${index}`,
        record: await timedRun('subsets', dataset, { ...given, shard: `${index}/8`, verify: false }, 1),
      });
    const engine = new LocalEngine();
    const textOf = async (result) => {
      const printed = await text(engine.tableText(result, 'models', 'csv'));
      await engine.release(result);
      return printed;
    };
    if (
      (await textOf((await engine.merge(shards)).result)) !==
      (await textOf(await engine.openPreviews(whole.tables)))
    )
      throw new Error('Wrong answer: the merged shards differ from the single search.');
    const ms = Math.max(...shards.map(({ record }) => record.totals.wallMs));
    const shares = (8 * ms) / whole.totals.wallMs;
    return {
      ms,
      ceiling: `${shares.toFixed(2)}× an even share`,
      peers: {},
      target: '≤ 2× an even share',
      met: shares <= 2,
    };
  };
  return {
    name: `${backend === 'cuda' ? 'GPU' : 'CPU'} subsets, slowest of 8 shards, ${description}`,
    measure: withData('subsets', sizes, measure, false),
  };
}

export const subsetsWorkloads = [
  { name: 'GPU subsets, list of 2^20, 8 of 100', measure: withData('subsets', { predictors: 100 }, listed) },
  {
    name: 'GPU subsets, exhaustive, 36 predictors',
    measure: withData('subsets', { predictors: 36 }, exhaustive),
  },
  pruned(40, 50),
  pruned(50, 2000),
  overTables('GPU subsets, pruned, 70 predictors, median of five', 70, { backend: 'cuda' }, 2, 1000),
  overTables(
    'GPU subsets, best by BIC of 100, worst of five',
    100,
    { backend: 'cuda', criterion: 'bic' },
    4,
    2000,
  ),
  {
    name: 'GPU subsets, up to 4 of 1,000',
    measure: withData('subsets', { predictors: 1000, rows: 2000, correlation: 0.3 }, fewOfMany, false),
  },
  overTables(
    'CPU subsets, best by BIC of 100, worst of five',
    100,
    { backend: 'cpu', criterion: 'bic' },
    4,
    200_000,
  ),
  { name: 'CPU subsets, pruned, 40 predictors', measure: withData('subsets', { predictors: 40 }, onCpu) },
  eightShards('cuda', { predictors: 40 }, { search: 'exhaustive' }, 'exhaustive, 40 predictors'),
  eightShards('cuda', { predictors: 70, correlation: 0.5 }, {}, 'pruned, 70 predictors'),
  eightShards('cpu', { predictors: 32 }, { search: 'exhaustive' }, 'exhaustive, 32 predictors'),
  eightShards('cpu', { predictors: 60, correlation: 0.5 }, {}, 'pruned, 60 predictors'),
  ...['cuda', 'cpu'].flatMap((backend) => [
    tenFolds(backend, { predictors: 40 }, '40 predictors'),
    tenFolds(backend, { predictors: 30, rows: 2 ** 20 }, '2^20 rows of 30'),
  ]),
];
