// Running other programs from the set-up scripts.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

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
