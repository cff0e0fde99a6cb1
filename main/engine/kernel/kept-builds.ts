// Builds that are kept in the home folder. Each run works on a copy of its own, since counting by line writes into
// the build, and another command may be running the same kernel.
import { randomUUID } from 'node:crypto';
import { cp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { rethrowFileError } from '../../../common/errors';
import { stampOf } from '../../formats/auxiliary-files';
import { markUsed } from '../../storage/cache-folders';
import { logOf } from '../profile/nvcc';

interface Origin {
  /** Where it was built, which the steps in nvcc's log name. */
  folder: string;
  /** Every file that the preprocessor read, with its size and time. */
  includes: [path: string, stamp: string][];
}

const originOf = (folder: string): string => join(folder, 'origin.json');

async function includesOf(folder: string, from: string): Promise<Origin['includes']> {
  const paths = new Set<string>();
  for (const name of (await readdir(join(folder, 'build'))).filter((each) => each.endsWith('.ii')))
    for (const [, path = ''] of (await readFile(join(folder, 'build', name), 'latin1')).matchAll(
      /^# 1 "(.+)" 1/gm,
    ))
      paths.add(resolve(from, Buffer.from(path, 'latin1').toString()));
  return [...paths].map((path) => [path, stampOf(path)]);
}

/** Nothing if a header has changed. The source is known by its content, so an edit that is undone needs no build. */
async function currentOrigin(kept: string, source: string): Promise<Origin | undefined> {
  const text = await readFile(originOf(kept), 'utf8').catch(() => undefined);
  const origin = text === undefined ? undefined : (JSON.parse(text) as Origin);
  return origin?.includes.every(([path, stamp]) => path === source || stampOf(path) === stamp)
    ? origin
    : undefined;
}

/** Copies the build from `kept` into `folder`, and says whether there was one. */
export async function restoreBuild(kept: string, folder: string, source: string): Promise<boolean> {
  const origin = await currentOrigin(kept, source);
  if (!origin) return false;
  await markUsed(kept);
  await cp(kept, folder, { recursive: true });
  const log = await readFile(logOf(folder), 'utf8');
  await writeFile(logOf(folder), log.split(origin.folder).join(folder));
  return true;
}

/** `from` is the folder that nvcc ran in. The copy appears whole, or not at all. */
export async function keepBuild(folder: string, kept: string, source: string, from: string): Promise<void> {
  const origin: Origin = { folder, includes: await includesOf(folder, from) };
  const draft = `${kept}-${randomUUID()}`;
  try {
    await cp(folder, draft, { recursive: true });
    await writeFile(originOf(draft), JSON.stringify(origin));
    if (await currentOrigin(kept, source)) return;
    await rm(kept, { recursive: true, force: true });
    await rename(draft, kept);
    await markUsed(kept);
  } catch (error) {
    // Another command may have kept the same build in this very moment.
    if (!(await currentOrigin(kept, source))) rethrowFileError(error, 'write', kept);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
