// The most resident memory that a process and its workers hold at once. Only Linux tells it.
// getrusage would not do: it gives the largest single process, and counts what the parent held at the start.
import { readFileSync } from 'node:fs';

/** A process may end at any moment, and then has nothing to tell. */
function readProc(path) {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

function bytesOf(path, field) {
  return 1024 * Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readProc(path))?.[1] ?? 0);
}

/** Of this process alone, or NaN on another system. */
export const ownPeakMemory = () => bytesOf('self/status', 'VmHWM') || NaN;

/** Samples until the child ends. Gives bytes, or NaN on another system. */
export function peakMemoryOf(child) {
  const { pid } = child;
  let peak = 0;
  const timer = setInterval(() => {
    const workers = readProc(`${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
    // Pss divides a page that they share, such as one of Node's own code, among them.
    const shares =
      workers.length > 0 ? [pid, ...workers].map((each) => bytesOf(`${each}/smaps_rollup`, 'Pss')) : [];
    const together = shares.reduce((sum, share) => sum + share, 0);
    peak = Math.max(peak, together, bytesOf(`${pid}/status`, 'VmHWM'));
  }, 1);
  return new Promise((resolve) =>
    child.on('close', () => {
      clearInterval(timer);
      resolve(peak || NaN);
    }),
  );
}
