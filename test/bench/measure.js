// How the benchmark times the product, the ceilings and the peers.
import { spawn } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import {
  arrayAsNpy,
  closeDataset,
  generateDataset,
  native,
  npyHeader,
  openDataset,
  operationNamed,
  runOperation,
  searchGeometries,
  spreadOf,
} from '../../out/main/engine.js';
import { python } from '../support/python.js';
import { seededUniform } from '../support/random.js';

export const samples = 15;
export const verifySeconds = '1';
/** Leaves out the search for the best geometry, which takes most of the time. */
const isQuick = process.argv.includes('--quick');
export const residentAndCold = { backend: 'cuda', resident: true, cache: 'cold' };

export async function medianOf(count, timeOf) {
  const times = [];
  for (let sample = 0; sample < count; sample++) times.push(await timeOf());
  return spreadOf(times).median;
}

export async function msOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Gives `measure` generated data, and a file of the same values for the peers. */
export function withData(operation, sizes, measure, needsFile = true) {
  return async (folder) => {
    const asText = Object.fromEntries(Object.entries(sizes).map(([name, value]) => [name, String(value)]));
    const dataset = await generateDataset(operationNamed(operation), asText);
    const path = join(folder, `${operation}.npy`);
    // Not through an export, which waits for the disk.
    if (needsFile) await writeFile(path, arrayAsNpy(dataset));
    return measure(dataset, path).finally(() =>
      Promise.all([closeDataset(dataset), rm(path, { force: true })]),
    );
  };
}

/** The same for an array that no generator makes. `fill` writes it, and gets a source of normal numbers. */
export function withArray(ArrayType, shape, fill, measure) {
  return async (folder) => {
    const values = new ArrayType(shape.reduce((product, length) => product * length));
    const uniform = seededUniform(1);
    fill(values, () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()), uniform);
    const path = join(folder, 'array.npy');
    await writeFile(path, [
      npyHeader(`'<f${values.BYTES_PER_ELEMENT}'`, shape, false),
      new Uint8Array(values.buffer),
    ]);
    const dataset = await openDataset(path);
    return measure(dataset, path).finally(() => closeDataset(dataset).then(() => rm(path)));
  };
}

/** For each resident run so far, the default geometry's time over the best swept one's. */
export const geometryGaps = [];

/** The search of Autotune, which times its winner and the default a second time. */
async function geometryGap(operation, dataset, options) {
  const time = operation === 'subsets' && !options.list ? 'wall' : 'kernels';
  const { sweep, usual, winner } = await searchGeometries(operationNamed(operation), dataset, {
    ...options,
    time,
    timeLimit: '0.03',
  });
  if (sweep.points.some(({ verified }) => verified === 'failed'))
    throw new Error('Wrong answer in the sweep.');
  return { gap: usual.medianMs / Math.min(usual.medianMs, winner.timing.medianMs) - 1, winner };
}

/** The record of a verified run of several repeats. */
export async function timedRun(operation, dataset, options, repeats = samples) {
  const run = await runOperation(operationNamed(operation), dataset, {
    ...{ repeat: String(repeats), verify: true, verifySeconds, untuned: true },
    ...options,
  });
  await run.release();
  if (options.resident && !isQuick) geometryGaps.push(await geometryGap(operation, dataset, options));
  if (run.record.verified === 'failed')
    throw new Error(`Wrong answer: ${run.record.verification.difference}`);
  return run.record;
}

/** From the first kernel's start to the last one's end, gaps included. */
export function kernelsMs({ spans }) {
  const kernels = spans.filter(({ kind }) => kind === 'kernel');
  return kernels.at(-1).endMs - kernels[0].startMs;
}

/** The time of a kernel that only reads the matrix, at the best of a few block sizes. */
export async function readingMs(matrix) {
  const times = [];
  for (const threads of [256, 512, 1024]) {
    const settings = {
      workers: 1,
      device: 0,
      threads: [threads, 1, 1],
      resident: true,
      coldCache: true,
      repeat: samples,
      memoryLimit: 0,
    };
    const report = await native.runGpu('ceiling', 'read', { matrix }, settings, new native.Job());
    const each = report.samples
      .map(({ spans }) => spans.find(({ kind }) => kind === 'kernel'))
      .map(({ startMs, endMs }) => endMs - startMs);
    times.push(spreadOf(each).median);
  }
  return Math.min(...times);
}

let ceiling;

/** In bytes a millisecond, over 1 GiB. */
export async function readCeiling() {
  if (ceiling === undefined) {
    const dataset = await generateDataset(operationNamed('argmax'), { rows: '8', columns: String(2 ** 25) });
    ceiling = dataset.matrix.bytes / (await readingMs(dataset.matrix));
    await closeDataset(dataset);
  }
  return ceiling;
}

let peers;

/** Milliseconds for each peer that is installed. One Python process serves all, since PyTorch starts slowly. */
export async function timePeers(job, ...args) {
  if (!peers) {
    const child = spawn(python, [fileURLToPath(new URL('peers.py', import.meta.url))], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    child.on('error', () => console.warn(`Skipping the peers: ${python} cannot be run.`));
    child.unref();
    peers = { child, answers: createInterface(child.stdout)[Symbol.asyncIterator]() };
  }
  if (peers.child.pid === undefined) return {};
  peers.child.stdout.ref();
  peers.child.stdin.write(`${JSON.stringify({ job, args, samples })}\n`);
  const { value } = await peers.answers.next();
  peers.child.stdout.unref();
  if (value === undefined) throw new Error('The peers stopped.');
  return JSON.parse(value);
}
