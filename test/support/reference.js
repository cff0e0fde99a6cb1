import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A folder of public reference data, or undefined, with a notice, where it is absent. */
export function referenceFolder(name) {
  const root =
    process.env.WARPBENCH_REFERENCE ?? fileURLToPath(new URL('../../../shared/reference', import.meta.url));
  const folder = join(root, name);
  if (existsSync(folder)) return folder;
  console.warn(`Skipping the reference data in ${folder}: it is absent.`);
}
