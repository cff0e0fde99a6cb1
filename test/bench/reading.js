// Reading files. Each is read in a process of its own, whose peak memory can then be told.
import { execFileSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { spreadOf } from '../../out/main/engine.js';
import { electronExecutable } from '../../scripts/electron.js';
import { hasDisplay } from '../../scripts/window.js';
import { writeLargeNpy, writeRepeated } from './large-files.js';
import { timePeers } from './measure.js';

const reader = fileURLToPath(new URL('read-once.js', import.meta.url));
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

function readInProcess(path, samples, runtime = process.execPath) {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
  const all = Array.from({ length: samples }, () =>
    JSON.parse(execFileSync(runtime, [reader, path], { env })),
  );
  return {
    ...all[0],
    ms: spreadOf(all.map(({ ms }) => ms)).median,
    peak: Math.max(...all.map(({ peak }) => peak)),
  };
}

/** Twenty columns. Gives what `readInProcess` does. */
function writeAndRead(path, bytes, textOf, samples, runtime) {
  const cells = Array.from({ length: 5000 }, () =>
    Array.from({ length: 20 }, () => textOf(8 * Math.random() - 4)),
  );
  const block = Buffer.from(cells.map((row) => `${row.join()}\n`).join(''));
  const blocks = Math.round(bytes / block.length);
  writeRepeated(path, Buffer.alloc(0), block, blocks);
  const read = readInProcess(path, samples, runtime);
  if (read.rows !== 5000 * blocks || read.first !== Number(cells[0][0]))
    throw new Error('The table was misread.');
  return read;
}

function csvWorkload(name, bytes, textOf, { findRuntime } = {}) {
  const samples = bytes > 1e9 ? 1 : 5;
  return {
    name: `CPU reading a ${name}`,
    async measure(folder) {
      const path = join(folder, 'table.csv');
      const { ms, peak, matrixBytes } = writeAndRead(path, bytes, textOf, samples, findRuntime?.());
      const peers = await timePeers('loadtxt', path);
      const rate = `${megabytes((1000 * statSync(path).size) / ms)}/s`;
      rmSync(path);
      const most = 2 * matrixBytes + 200e6;
      return {
        ms,
        ceiling: `${rate}, peak ${megabytes(peak)}`,
        peers,
        target: `no slower, under ${megabytes(most)}`,
        met: Object.keys(peers).length > 0 ? peak < most : undefined,
      };
    },
  };
}

function npyWorkload(gigabytes) {
  return {
    name: `CPU reading the first rows of a ${gigabytes} GB .npy`,
    measure(folder) {
      const path = join(folder, 'large.npy');
      const written = writeLargeNpy(path, gigabytes);
      const { ms, peak, first } = readInProcess(path, 7);
      rmSync(path);
      if (first !== written) throw new Error('The array was misread.');
      return { ms, ceiling: `peak ${megabytes(peak)}`, peers: {}, target: '< 1 s', met: ms < 1000 };
    },
  };
}

const inFull = (value) => value.toPrecision(17);

const waitWorkload = {
  name: 'CPU longest wait of the main thread while a 2 GB CSV loads',
  measure(folder) {
    const path = join(folder, 'table.csv');
    const { longestWaitMs: ms, peak } = writeAndRead(path, 2e9, (value) => value.toFixed(6), 1);
    rmSync(path);
    return { ms, ceiling: `peak ${megabytes(peak)}`, peers: {}, target: '≤ 100 ms', met: ms <= 100 };
  },
};

export const readingWorkloads = [
  csvWorkload('200 MB CSV', 200e6, inFull),
  // The window and the installed command line run in Electron, which has an allocator of its own.
  // A machine with no display often cannot run Electron, and that would end the whole benchmark.
  ...(hasDisplay()
    ? [csvWorkload('200 MB CSV in Electron', 200e6, inFull, { findRuntime: electronExecutable })]
    : []),
  csvWorkload('2 GB CSV', 2e9, inFull),
  csvWorkload('200 MB CSV of 6 decimals', 200e6, (value) => value.toFixed(6)),
  waitWorkload,
  npyWorkload(4),
  npyWorkload(40),
];
