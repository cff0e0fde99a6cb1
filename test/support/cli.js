import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const bin = fileURLToPath(new URL('../../bin/warpbench.js', import.meta.url));

/** Runs the built command line. A last argument that is an object adds to its environment. */
export function warpbench(...args) {
  const extra = typeof args.at(-1) === 'object' ? args.pop() : {};
  return spawnSync(process.execPath, [bin, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...extra },
    maxBuffer: 1 << 28,
  });
}
