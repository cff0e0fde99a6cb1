import { open, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { inputError, rethrowFileError } from '../core/errors';

/** A file to be read, with enough of its start to tell its format. */
export interface Source {
  path: string;
  name: string;
  bytes: number;
  head: Buffer;
}

// Also the limit on a .npy header.
const headBytes = 1 << 16;

export async function openSource(path: string): Promise<Source> {
  try {
    const status = await stat(path);
    if (!status.isFile()) {
      throw inputError(
        `Cannot read ${path}: it is ${status.isDirectory() ? 'a folder' : 'a pipe or a device'}, not a file.`,
      );
    }
    if (status.size === 0) throw inputError(`${basename(path)} is empty.`);
    const file = await open(path);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(headBytes), 0, headBytes, 0)
      .finally(() => file.close());
    return { path, name: basename(path), bytes: status.size, head: buffer.subarray(0, bytesRead) };
  } catch (error) {
    rethrowFileError(error, 'read', path);
  }
}
