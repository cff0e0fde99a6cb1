import { execFileSync, spawnSync } from 'node:child_process';

export const hasR = spawnSync('Rscript', ['--version']).status === 0;
if (!hasR) console.warn('Skipping what needs R: there is no Rscript.');

export function askR(...args) {
  return execFileSync('Rscript', args, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C.UTF-8' } });
}
