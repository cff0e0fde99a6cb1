// Folders in the home folder that are named by what they hold, and of which only the recently used ones stay.
import { createHash } from 'node:crypto';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inHome } from './stored-file';

const mostKept = 30;
// A running command may still be copying a build, or compiling an uploaded source.
const leastKeptMs = 3_600_000;

/** `content` is plain data that holds everything that the folder's files depend on. */
export function cacheFolderOf(kind: 'builds' | 'sources', content: unknown): string {
  return inHome(kind, createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 24));
}

/** Also removes those of its kind that were used longest ago. */
export async function markUsed(folder: string): Promise<void> {
  await utimes(folder, new Date(), new Date());
  const paths = (await readdir(dirname(folder))).map((name) => join(dirname(folder), name));
  const used = await Promise.all(
    paths.map(async (path) => ({ path, ms: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  for (const { path, ms } of used.sort((a, b) => b.ms - a.ms).slice(mostKept))
    if (ms < Date.now() - leastKeptMs) await rm(path, { recursive: true, force: true });
}
