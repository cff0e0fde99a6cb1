// `node test/bench/profile-against-ncu.js [NAME...]`: sets the counts and the times of `warpbench profile` beside
// those of Nsight Compute, for each kernel of the example programs. ncu needs access to the hardware's counters.
import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import { startWarpbench } from '../support/cli.js';
import { examplePath, inRoot } from '../support/programs.js';

const exactly = (ours, theirs) => ours === theirs;
const within5Percent = (ours, theirs) => Math.abs(ours - theirs) <= theirs / 20;
const counters = ['ld', 'st'].flatMap((op) => {
  const access = op === 'ld' ? 'load' : 'store';
  return [
    [
      `${access} requests`,
      `l1tex__t_requests_pipe_lsu_mem_global_op_${op}.sum`,
      'global',
      access,
      'requests',
      exactly,
    ],
    [
      `${access} sectors`,
      `l1tex__t_sectors_pipe_lsu_mem_global_op_${op}.sum`,
      'global',
      access,
      'transactions',
      exactly,
    ],
    [
      `${access} wavefronts`,
      `l1tex__data_pipe_lsu_wavefronts_mem_shared_op_${op}.sum`,
      'shared',
      access,
      'transactions',
      within5Percent,
    ],
  ];
});
const duration = 'gpu__time_duration.sum';
// Each of their kernels is launched once, so all of its accesses are counted.
const examples = [
  'uncoalesced',
  'scattered-writes',
  'bank-conflicts',
  'idle-lanes',
  'partial-warp',
  'local-array',
];
const names = process.argv.slice(2);
const cases = [
  [inRoot('test/programs/accesses.cu')],
  ...examples.flatMap((name) => [[examplePath(name)], [examplePath(name), 'mended']]),
].filter(([path]) => names.length === 0 || names.includes(basename(path, '.cu')));

/** Gives the value of a metric in a launch, by the launch's number. */
function measureWithNcu(command, metrics) {
  const flags = [
    '--csv',
    '--print-units=base',
    '--clock-control=none',
    '--cache-control=none',
    `--metrics=${metrics}`,
  ];
  const output = execFileSync('ncu', [...flags, ...command], { encoding: 'utf8' });
  const { data } = Papa.parse(output.slice(output.indexOf('"ID"')), { header: true, skipEmptyLines: true });
  const values = new Map(data.map((row) => [`${row.ID} ${row['Metric Name']}`, row['Metric Value']]));
  return (launch, metric) => Number(values.get(`${launch} ${metric}`).replaceAll(',', ''));
}

const folder = mkdtempSync(join(tmpdir(), 'warpbench-bench-'));

async function recordOf(name, ...args) {
  const path = join(folder, `${name}.json`);
  const { status, stderr } = await startWarpbench('profile', '--timeout', '45', '--record', path, ...args)
    .ended;
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(readFileSync(path, 'utf8'));
}

async function buildAndCount([source, ...words], number) {
  const program = join(folder, String(number));
  await promisify(execFile)('nvcc', ['-arch=native', '-lineinfo', source, '-o', program]);
  const { profile } = await recordOf(number, source, '--lines', 'yes', '--', ...words);
  return { source, words, program, profile };
}

console.log(
  '| Program | Kernel | Figure | Warpbench | ncu | Outcome |\n| --- | --- | --- | --- | --- | --- |',
);
try {
  // Counts do not depend on what else runs, but times do.
  for (const { source, words, program, profile } of await Promise.all(cases.map(buildAndCount))) {
    const { spans } = await recordOf('timed', '--', program, ...words);
    // The time is taken apart, so that it is of a first launch too, and not of a replay.
    const [counted, timed] = [counters.map(([, metric]) => metric), [duration]].map((metrics) =>
      measureWithNcu([program, ...words], metrics),
    );
    spans
      .filter(({ kind }) => kind === 'kernel')
      .forEach(({ name, startMs, endMs }, launch) => {
        const report = (figure, ours, theirs, agrees) => {
          if (ours === 0 && theirs === 0) return;
          // Its copy to shared memory is of a kind that is not counted, and the profile says so.
          const isExplained = name === 'f' && figure !== 'µs';
          const outcome = agrees(ours, theirs) ? 'agrees' : isExplained ? 'leaves out cp.async' : 'DIFFERS';
          if (outcome === 'DIFFERS') process.exitCode = 1;
          console.log(
            `| ${[basename(source), name, figure, +ours.toFixed(1), +theirs.toFixed(1), outcome].join(' | ')} |`,
          );
        };
        for (const [figure, metric, space, access, field, agrees] of counters) {
          const own = profile.lines.filter(
            (line) => line.kernel === name && line.space === space && line.access === access,
          );
          report(
            figure,
            own.reduce((sum, line) => sum + line[field], 0),
            counted(launch, metric),
            agrees,
          );
        }
        report(
          'µs',
          1000 * (endMs - startMs),
          timed(launch, duration) / 1000,
          (ours, theirs) => within5Percent(ours, theirs) || Math.abs(ours - theirs) <= 2,
        );
      });
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
