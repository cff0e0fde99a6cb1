// Running other programs from the set-up scripts.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @returns {boolean} */
export function isBuilt() {
  return ['out/main/cli.js', 'build/Release/warpbench.node'].every((path) => existsSync(join(root, path)));
}

/** @returns {void} */
export function buildAll() {
  for (const script of ['build-native.js', 'bundle.js'])
    if (!succeeds(process.execPath, join(root, 'scripts', script))) process.exit(1);
}

/**
 * What the program printed, or undefined if it is missing or failed.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function outputOf(program, ...args) {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

/**
 * Runs a program in the project's folder, with its output shown. True if it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @returns {boolean}
 */
export function succeeds(program, ...args) {
  return spawnSync(program, args, { cwd: root, stdio: 'inherit' }).status === 0;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`warpbench: ${message}`);
  process.exit(1);
}
