import { execFileSync, spawnSync } from 'node:child_process';

export const python = process.env.WARPBENCH_PYTHON ?? 'python3';

export function pythonHas(...modules) {
  const found = spawnSync(python, ['-c', `import ${modules.join(', ')}`]).status === 0;
  if (!found) console.warn(`Skipping what needs ${modules.join(' and ')}: ${python} cannot import it.`);
  return found;
}

/** Runs Python with these arguments, and parses the JSON that it prints. */
export function askPython(...args) {
  return JSON.parse(execFileSync(python, args, { encoding: 'utf8', maxBuffer: 1 << 28 }));
}
