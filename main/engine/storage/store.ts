import { z } from 'zod';
import { inHome, StoredFile } from './stored-file';

/** Entries by key. Each call reads the file, since the window and the command line share it. */
export class Store<Entry> {
  private readonly schema;

  constructor(
    private readonly name: string,
    entry: z.ZodType<Entry>,
  ) {
    this.schema = z.object({ entries: z.record(z.string(), entry) });
  }

  get path(): string {
    return inHome(`${this.name}.json`);
  }

  async entries(): Promise<Record<string, Entry>> {
    return (await new StoredFile(this.path, this.schema).read())?.entries ?? {};
  }

  /** Without an entry it forgets the key. */
  async set(key: string, entry?: Entry): Promise<void> {
    const file = new StoredFile(this.path, this.schema);
    const others = Object.entries((await file.read())?.entries ?? {}).filter(([each]) => each !== key);
    await file.write({
      entries: Object.fromEntries(entry === undefined ? others : [...others, [key, entry]]),
    });
  }
}
