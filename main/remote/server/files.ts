// What a client can ask of the server's files, beside the engine's own interface.
import { createReadStream } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, stat, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { Control } from '../../../common/api/control';
import type { FolderListing } from '../../../common/api/server';
import { rethrowFileError } from '../../../common/errors';
import { bytesOf } from '../../formats/auxiliary-files';
import { newScratchFolder } from '../../formats/scratch-folder';
import { makeFolder, writeFile } from '../../formats/write/write-file';
import { cacheFolderOf, markUsed } from '../../storage/cache-folders';
import { pieceBytes, type Streams } from '../streams';
import type { Upload, UploadStore } from './upload-store';

const mostListed = 2000;

interface SourceFile {
  name: string;
  bytes: Uint8Array;
}

async function fill(folder: string, files: SourceFile[], subfolder: string): Promise<string> {
  for (const inner of [subfolder, ...files.map(({ name }) => dirname(name))])
    await makeFolder(join(folder, inner), 0o700);
  for (const { name, bytes } of files) {
    // A build knows its headers by their times, so one that is right already is left alone.
    const present = await readFile(join(folder, name)).catch(() => undefined);
    if (!present?.equals(bytes)) await writeFile(join(folder, name), [bytes]);
  }
  return folder;
}

export class ServerFiles {
  private scratch: string | undefined;

  constructor(
    private readonly streams: Streams,
    private readonly store: UploadStore,
  ) {}

  /** A path as the user typed it. One that is not absolute starts in the home folder, as with scp. */
  resolvePath(path: string): string {
    return resolve(homedir(), path.replace(/^~(\/|$)/, ''));
  }

  /** Gives nothing for a file. Hidden entries are left out. */
  async listFolder(given: string): Promise<FolderListing | undefined> {
    const path = this.resolvePath(given);
    const refuse = (error: unknown): never => rethrowFileError(error, 'read', path);
    if (!(await stat(path).catch(refuse)).isDirectory()) return undefined;
    const order = new Intl.Collator('en', { numeric: true });
    const all = (await readdir(path, { withFileTypes: true }).catch(refuse))
      .filter(({ name }) => !name.startsWith('.'))
      .sort((a, b) => order.compare(a.name, b.name));
    const entries = await Promise.all(
      all.slice(0, mostListed).map(async ({ name }) => {
        const status = await stat(join(path, name)).catch(() => undefined);
        return { name, bytes: status?.isDirectory() ? undefined : (status?.size ?? 0) };
      }),
    );
    entries.sort((a, b) => Number(a.bytes !== undefined) - Number(b.bytes !== undefined));
    return { path, entries, more: all.length - entries.length };
  }

  /** An empty one, which lasts until the engine ends. */
  newFolder(): Promise<string> {
    return mkdtemp(join((this.scratch ??= newScratchFolder()), 'files-'));
  }

  /** Gives a new folder in which the files have their own names, since a name may tell the format. */
  async receiveFiles(files: (Upload & { stream: number })[], { signal }: Control): Promise<string> {
    const folder = await this.newFolder();
    for (const file of files) {
      z.hash('sha256').parse(file.sha256);
      const content = await this.store.keep(file, () => this.streams.read(file.stream), signal);
      await mkdir(dirname(join(folder, file.name)), { recursive: true });
      await symlink(content, join(folder, file.name));
    }
    return folder;
  }

  /** For source code, which is small and changes often. Gives a new folder that holds the files and `subfolder`. */
  async writeFiles(files: SourceFile[], subfolder: string): Promise<string> {
    return fill(await this.newFolder(), files, subfolder);
  }

  /** The same files always get the same folder, so that a build of them is found again. */
  async keepFiles(files: SourceFile[], subfolder: string): Promise<string> {
    const texts = files.map(({ name, bytes }) => [name, Buffer.from(bytes).toString('latin1')]);
    const folder = await fill(cacheFolderOf('sources', [texts, subfolder]), files, subfolder);
    await markUsed(folder);
    return folder;
  }

  /** For a file that the engine wrote into a folder from `newFolder`. It is deleted once it has been read. */
  offerFile(path: string): { stream: number; bytes: number } {
    if (this.scratch === undefined || !resolve(path).startsWith(`${this.scratch}/`))
      throw new Error(`${path} is not an output of this engine.`);
    async function* content(): AsyncGenerator<Buffer> {
      try {
        yield* createReadStream(path, { highWaterMark: pieceBytes }) as AsyncIterable<Buffer>;
      } finally {
        await rm(path, { force: true });
      }
    }
    return { stream: this.streams.offer(content()), bytes: bytesOf(path) };
  }
}
