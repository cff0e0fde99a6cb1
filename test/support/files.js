import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that lasts for one test file. `path` names a file in it, and `write` also makes it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'warpbench-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    // A new file each time, since an earlier one of that name may still be mapped.
    rmSync(path(name), { force: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  return { folder, path, write };
}
