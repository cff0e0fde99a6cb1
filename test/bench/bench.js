// `npm run bench [-- --quick --from NAME FILTER...]`: runs the workloads whose names hold every filter, checks each answer, and
// prints each figure beside its target, the ceiling and the peers. docs/benchmarks.md gives the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { listDevices } from '../../out/main/engine.js';
import { adjacencyWorkloads } from './adjacency.js';
import { argmaxWorkloads } from './argmax.js';
import { circleWorkloads } from './circle.js';
import { fileToAnswerWorkloads } from './file-to-answer.js';
import { followUpWorkloads } from './follow-ups.js';
import { launchWorkloads } from './launch.js';
import { geometryGaps } from './measure.js';
import { oneBlockWorkloads } from './one-block.js';
import { profileWorkloads } from './profile.js';
import { readingWorkloads } from './reading.js';
import { splitsWorkloads } from './splits.js';
import { subsetsWorkloads } from './subsets.js';
import { worstCaseWorkloads } from './worst-cases.js';
import { userKernelWorkloads } from './user-kernel.js';
import { tableWorkloads } from './tables.js';

const { cpu, gpus, noGpuReason } = await listDevices();
console.log(`CPU: ${cpu.name}, ${cpu.threads} threads, ${cpu.vectors}`);
console.log(
  noGpuReason ? `Skipping the GPU workloads. ${noGpuReason}` : `GPU: ${gpus[0].name}, ${gpus[0].driver}`,
);

const { values, positionals: filters } = parseArgs({
  options: { quick: { type: 'boolean' }, from: { type: 'string', default: '' } },
  allowPositionals: true,
});
const matching = [
  ...argmaxWorkloads,
  ...circleWorkloads,
  ...subsetsWorkloads,
  ...adjacencyWorkloads,
  ...splitsWorkloads,
  ...oneBlockWorkloads,
  ...worstCaseWorkloads,
  ...followUpWorkloads,
  ...userKernelWorkloads,
  ...profileWorkloads,
  ...fileToAnswerWorkloads,
  ...launchWorkloads,
  ...tableWorkloads,
  ...readingWorkloads,
].filter(
  ({ name }) => filters.every((filter) => name.includes(filter)) && !(noGpuReason && name.startsWith('GPU')),
);
// A run that was cut short can go on where it stopped.
const first = matching.findIndex(({ name }) => name.includes(values.from));
if (first < 0) throw new Error('No workload has that name.');
const chosen = matching.slice(first);
const folder = mkdtempSync(join(tmpdir(), 'warpbench-bench-'));
const format = (ms) =>
  ms < 0.1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(ms < 1 ? 3 : ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;

console.log(
  '\n| Workload | Warpbench | Against the ceiling | Peers | Default geometry | Target | Outcome |\n| --- | --- | --- | --- | --- | --- | --- |',
);

async function cellsOf(measure) {
  const { ms, ceiling = '', peers, target, met, isJudgedByTarget } = await measure(folder);
  const keepsUp = isJudgedByTarget || Object.values(peers).every((peerMs) => ms <= peerMs * 1.02);
  const [swept] = geometryGaps;
  const geometry = swept ? `+${(100 * swept.gap).toFixed(1)}%` : '';
  const isNearBest = !(swept?.gap > 0.05);
  if (!isNearBest) console.warn(`The best geometry was ${swept.winner.blocks} by ${swept.winner.threads}.`);
  const outcome = met === undefined ? 'not judged' : met && keepsUp && isNearBest ? 'met' : 'MISSED';
  if (outcome === 'MISSED') process.exitCode = 1;
  const others = Object.entries(peers).map(([peer, peerMs]) => `${peer} ${format(peerMs)}`);
  return [format(ms), ceiling, others.join(', '), geometry, target, outcome];
}

try {
  for (const { name, measure } of chosen) {
    geometryGaps.length = 0;
    // The run is long, so one row's failure does not cost the others.
    const cells = await cellsOf(measure).catch((error) => {
      console.error(error);
      process.exitCode = 1;
      return ['', '', '', '', '', 'FAILED'];
    });
    console.log(`| ${[name, ...cells].join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
