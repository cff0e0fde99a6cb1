// Puts what is to be profiled within the server's reach.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix, resolve } from 'node:path';
import type { Control } from '../../common/api/control';
import type { ProfileRequest } from '../../common/api/profile';
import { asServerPath, isOnServer, withinServer } from '../../common/api/server';
import { rethrowFileError } from '../../common/errors';
import type { Program, Target } from '../../common/records/profile';
import { splitWords } from '../../common/shell-words';
import type { Connection } from './connection';
import type { Transfers } from './transfers';

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** A .cu file, the files that its nvcc flags name, and the headers that those include. Absolute paths are the server's. */
async function sourcesOf({ path, folder }: Program, flags: string[]): Promise<Map<string, Uint8Array>> {
  const searched = flags
    .flatMap((flag, at) => (flags[at - 1] === '-I' ? [flag] : flag.startsWith('-I') ? [flag.slice(2)] : []))
    .filter((each) => each !== '' && !isAbsolute(each))
    .map((each) => resolve(folder, each));
  const named = flags.filter((flag) => !isAbsolute(flag)).map((flag) => resolve(folder, flag));
  const wanted = new Set([resolve(folder, path), ...named.filter(isFile)]);
  const sources = new Map<string, Uint8Array>();
  // The set grows while it is gone through.
  for (const source of wanted) {
    const bytes = await readFile(source).catch((error: unknown) => rethrowFileError(error, 'read', source));
    sources.set(source, new Uint8Array(bytes));
    for (const [, name = ''] of bytes.toString().matchAll(/^\s*#\s*include\s*["<]([^">\n/][^">\n]*)/gm)) {
      const header = [dirname(source), ...searched].map((each) => join(each, name)).find(isFile);
      if (header !== undefined) wanted.add(header);
    }
  }
  return sources;
}

/** An absolute path of this computer as a relative one of the server, so that the files keep their places among each other. */
const mirrored = (path: string): string =>
  path
    .split(/[\\/:]+/)
    .filter(Boolean)
    .join('/');

/** Gives the target as the server knows it, and as its record names it. */
export async function deliverTarget(
  { connection, transfers }: { connection: Connection; transfers: Transfers },
  { target, given }: ProfileRequest,
  control: Control,
  sendSources: 'writeFiles' | 'keepFiles' = 'writeFiles',
): Promise<{ there: Target; recorded: Target }> {
  if (target.kind === 'trace') {
    const { there, recorded } = await transfers.deliver(target.path, control);
    return { there: { ...target, path: there }, recorded: { ...target, path: recorded ?? target.path } };
  }
  const absolute = (path: string): Promise<string> => connection.call('resolvePath', [withinServer(path)]);
  if (target.kind === 'command' || isOnServer(target.path)) {
    const path = isOnServer(target.path) ? await absolute(target.path) : target.path;
    // As with ssh, a command starts in the home folder.
    const usual = asServerPath(target.kind === 'command' ? '~' : posix.dirname(path));
    const folder = await absolute(isOnServer(target.folder) ? target.folder : usual);
    return {
      there: { ...target, path, folder },
      recorded: {
        ...target,
        path: isOnServer(target.path) ? asServerPath(path) : path,
        folder: asServerPath(folder),
      },
    };
  }
  const folder = resolve(target.folder);
  const sources = await sourcesOf(target, splitWords(String(given.nvcc ?? ''), 'nvcc'));
  const files = [...sources].map(([path, bytes]) => ({ name: mirrored(path), bytes }));
  const root = await connection.call(sendSources, [files, mirrored(folder)], control);
  const path = posix.relative(mirrored(folder), mirrored(resolve(folder, target.path)));
  return {
    there: { ...target, path, folder: posix.join(root, mirrored(folder)) },
    recorded: { ...target, folder },
  };
}
