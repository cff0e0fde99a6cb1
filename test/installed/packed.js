import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../../scripts/command.js';

/** The path of what `npm run dist` made of this version. */
export function packed(extension) {
  const folder = join(root, 'dist');
  return join(
    folder,
    readdirSync(folder).find((name) => name.includes(manifest.version) && name.endsWith(extension)),
  );
}
