// Files of any size, made of one block over and over.
import { closeSync, openSync, truncateSync, writeSync } from 'node:fs';
import { npyHeader } from '../../out/main/engine.js';

export function writeRepeated(path, head, block, times) {
  const file = openSync(path, 'w');
  writeSync(file, head);
  for (let time = 0; time < times; time++) writeSync(file, block);
  closeSync(file);
}

/** Twenty float64 columns. Past 4 GB the file is a hole, which takes no room on the disk. Gives the first value. */
export function writeLargeNpy(path, gigabytes) {
  const header = npyHeader("'<f8'", [gigabytes * 6_250_000, 20], false);
  const block = Float64Array.from({ length: 1_250_000 }, Math.random);
  writeRepeated(path, header, block, 100 * Math.min(gigabytes, 4));
  truncateSync(path, header.length + gigabytes * 1e9);
  return block[0];
}
