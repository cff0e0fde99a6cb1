// Opens a file and takes its first page, as the window does, and prints what that took.
import { dataPage, openDataset } from '../../out/main/engine.js';
import { ownPeakMemory } from './peak-memory.js';

// The longest that a message from the window would have waited.
let [lastTick, longestWaitMs] = [performance.now(), 0];
const tick = () => {
  longestWaitMs = Math.max(longestWaitMs, performance.now() - lastTick);
  lastTick = performance.now();
};
setInterval(tick, 1).unref();

const start = performance.now();
const dataset = await openDataset(process.argv[2]);
const { cells } = dataPage(dataset, { firstRow: 0, rows: 200, firstColumn: 0, columns: 20 });
const ms = performance.now() - start;
tick();
const { rows, bytes: matrixBytes } = dataset.matrix;
console.log(
  JSON.stringify({
    ms,
    longestWaitMs,
    rows,
    matrixBytes,
    first: Number(cells[0][0]),
    peak: ownPeakMemory(),
  }),
);
