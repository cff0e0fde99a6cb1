import { randomUUID } from 'node:crypto';
import { close, constants, fstat, fsync, open, openSync, writeFile as writeAll, type Stats } from 'node:fs';
import { access, mkdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { rethrowFileError, WarpbenchError } from '../../../common/errors';
import { addDraft, removeDraft } from './drafts';

/** A file's content, in order. Its maker may reuse the memory of a piece once the next one is asked for. */
export type Pieces = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
/** For a library that opens the file itself, a function that writes to the path that it is given. */
export type FileContent = Pieces | ((path: string) => Promise<void>);

// Waiting for the disk keeps a file whole through a power cut. That is quick for a stored run or a record, but for
// a large export, which can be made again, it takes longer than all the rest of the job.
const mostFlushedBytes = 16 << 20;

/** Gives the file that will be written, with links followed, and what is there now. */
async function findTarget(path: string): Promise<{ target: string; existing?: Stats }> {
  const refuse = (cause: string): Error => new WarpbenchError('output', `Cannot write ${path}: ${cause}.`);
  const existing = await stat(path).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  });
  if (existing?.isDirectory() || path.endsWith(sep)) throw refuse('it is a folder');
  // A rename needs no permission on the file that it replaces, and root needs none at all.
  if (existing && (existing.mode & 0o222) === 0) throw refuse('it is read-only');
  if (existing) await access(path, constants.W_OK);
  if (existing && !existing.isFile()) return { target: path, existing };
  const target = existing ? await realpath(path) : path;
  // Windows has no error of its own for a file in the place of a folder.
  if (!(await stat(dirname(target))).isDirectory()) throw refuse('there is no such file or folder');
  await access(dirname(target), constants.W_OK | constants.X_OK);
  return { target, existing };
}

/** Finds out, before the work whose result is to go there, whether `writeFile` would refuse this path. */
export async function checkWritable(path: string): Promise<void> {
  await findTarget(path).catch((error: unknown) => rethrowFileError(error, 'write', path));
}

async function writePieces(file: number, pieces: Pieces, signal?: AbortSignal): Promise<void> {
  for await (const piece of pieces) {
    signal?.throwIfAborted();
    await promisify(writeAll)(file, piece);
  }
}

/** `file` is `path`, opened. */
async function writeAndClose(
  file: number,
  path: string,
  content: FileContent,
  signal?: AbortSignal,
): Promise<void> {
  try {
    await (typeof content === 'function' ? content(resolve(path)) : writePieces(file, content, signal));
    const written = await promisify(fstat)(file);
    if (written.isFile() && written.size <= mostFlushedBytes) await promisify(fsync)(file);
  } finally {
    await promisify(close)(file);
  }
  signal?.throwIfAborted();
}

/** Writes beside the target and then renames, so that a failure leaves an earlier file whole. */
export async function writeFile(path: string, content: FileContent, signal?: AbortSignal): Promise<void> {
  try {
    const { target, existing } = await findTarget(path);
    // A pipe or a device, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) {
      await writeAndClose(await promisify(open)(path, 'w'), path, content, signal);
      return;
    }

    const draft = join(dirname(target), `.warpbench-${randomUUID()}.tmp`);
    addDraft(draft);
    try {
      // Opened on this thread, or the file could appear just after an exiting process had looked for it.
      await writeAndClose(openSync(draft, 'wx', existing?.mode), draft, content, signal);
      await rename(draft, target);
    } catch (error) {
      // Deleting gigabytes takes too long for the main thread.
      await rm(draft, { force: true }).catch(() => undefined);
      throw error;
    } finally {
      removeDraft(draft);
    }
  } catch (error) {
    rethrowFileError(error, 'write', path);
  }
}

/** Makes the folder and those above it, unless they exist, and gives its path. */
export async function makeFolder(folder: string, mode?: number): Promise<string> {
  await mkdir(folder, { recursive: true, mode }).catch((error: unknown) =>
    rethrowFileError(error, 'write', folder),
  );
  return folder;
}
