// Standard output carries the table. Everything else goes to standard error.
import { pipeline } from 'node:stream/promises';
import { rethrowFileError } from '../../common/errors';
import { formatShare } from '../../common/units';
import type { Control } from '../../common/api/control';
import type { Table } from '../core/table';
import { alignedLines, printable } from '../formats/write/aligned';
import { tableAsCsv } from '../formats/write/csv';

const clearLine = '\r\x1b[K';

export function say(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? clearLine : ''}${printable(message)}\n`);
}

export const tableStyle = process.stdout.isTTY ? 'aligned' : 'csv';

/** Gives the number of bytes printed. A reader such as `head` may leave early, which is no failure. */
export async function print(
  text: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  { signal }: Control,
): Promise<number> {
  if (process.stderr.isTTY) process.stderr.write(clearLine);
  let bytes = 0;
  async function* counted(): AsyncGenerator<string | Uint8Array> {
    for await (const piece of text) {
      bytes += Buffer.byteLength(piece);
      yield piece;
    }
  }
  try {
    await pipeline(counted, process.stdout, { end: false, signal });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') rethrowFileError(error, 'write', 'the result');
  }
  return bytes;
}

/** For a small table that the command line itself has made. */
export async function printTable(table: Table, control: Control): Promise<void> {
  await print(tableStyle === 'aligned' ? alignedLines(table) : tableAsCsv(table), control);
}

export async function printJson(value: unknown): Promise<void> {
  await print([`${JSON.stringify(value, null, 2)}\n`], {});
}

/** Shows progress on a terminal. Ctrl-C cancels, and a second one ends the process at once. */
export function terminalControl(): Control {
  const controller = new AbortController();
  process.once('SIGINT', () => {
    controller.abort();
  });
  const began = performance.now();
  let shownAt = began;
  const onProgress = (stage: string, fraction: number): void => {
    // A stage with no foreseeable end is announced only once, so that must not be dropped.
    if (!process.stderr.isTTY || performance.now() - (fraction < 0 ? began : shownAt) < 200) return;
    shownAt = performance.now();
    // The cursor goes back, so that a prompt from ssh starts at the left.
    process.stderr.write(`${clearLine}${stage} ${fraction < 0 ? '…' : formatShare(fraction)}\r`);
  };
  return { signal: controller.signal, onProgress, onForecast: say };
}
