// What is kept between launches: small JSON files in ~/.warpbench, or in the folder that WARPBENCH_HOME names.
import { mkdir, readFile, rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { rethrowFileError, WarpbenchError } from '../core/errors';
import { writeFile } from '../formats/write-file';

const formatVersion = 1;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Entries by key. Each call reads the file, since the window and the command line share it. */
export class Store<Entry> {
  private readonly schema;

  constructor(
    private readonly name: string,
    entry: z.ZodType<Entry>,
  ) {
    this.schema = z.object({ formatVersion: z.literal(formatVersion), entries: z.record(z.string(), entry) });
  }

  get path(): string {
    return join(process.env.WARPBENCH_HOME ?? join(homedir(), '.warpbench'), `${this.name}.json`);
  }

  /** None if the file is absent, damaged, or from a newer version. */
  async entries(): Promise<Record<string, Entry>> {
    return this.schema.safeParse(parsed((await this.text()) ?? '')).data?.entries ?? {};
  }

  /** Without an entry it forgets the key. A damaged file is set aside, and one from a newer version is left alone. */
  async set(key: string, entry?: Entry): Promise<void> {
    const text = await this.text();
    const json = parsed(text ?? '');
    const kept = this.schema.safeParse(json).data?.entries;
    if (z.object({ formatVersion: z.number().gt(formatVersion) }).safeParse(json).success)
      throw new WarpbenchError('output', `${this.path} is from a newer Warpbench, and was left as it is.`);
    try {
      await mkdir(dirname(this.path), { recursive: true });
      if (text !== undefined && !kept) await rename(this.path, `${this.path}.damaged-${String(Date.now())}`);
    } catch (error) {
      rethrowFileError(error, 'write', this.path);
    }
    await writeFile(this.path, [
      `${JSON.stringify({ formatVersion, entries: { ...kept, [key]: entry } }, undefined, 2)}\n`,
    ]);
  }

  private text(): Promise<string | undefined> {
    return readFile(this.path, 'utf8').catch(() => undefined);
  }
}
