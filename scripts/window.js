// Opens the window from the command line, in a checkout or in the installed app.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, root } from './command.js';

/** @returns {boolean} */
export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY) || Boolean(process.env.WAYLAND_DISPLAY);
}

/** @returns {Promise<[program: string, ...args: string[]]>} */
async function windowCommand() {
  if (process.versions.electron) return [process.execPath];
  if (!existsSync(join(root, 'scripts/electron.js')))
    fail('the npm package has only the command line. The window is in the installers, and in a checkout.');
  const { electronExecutable } = await import('./electron.js');
  return [electronExecutable(), root];
}

/**
 * @param {string[]} files
 * @returns {Promise<void>}
 */
export async function openWindow(files) {
  if (!hasDisplay()) {
    fail(
      'there is no display, so the window cannot open. The command line needs none:\n' +
        '  warpbench --help\n' +
        '  warpbench generate argmax --out matrix.npy && warpbench run argmax matrix.npy\n' +
        'In a checkout, put `npx` before each. For a virtual display, install xvfb and xauth, and use `xvfb-run`.',
    );
  }
  const [program, ...args] = await windowCommand();
  // Chromium's own sandbox cannot start as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Set by the installed launcher, and by editors built on Electron for their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(program, [...args, ...flags, ...files.map((file) => resolve(file))], {
    stdio: 'inherit',
    env,
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => app.kill(signal));
  await once(app, 'exit');
  if (app.signalCode === 'SIGTRAP' && process.platform === 'linux') {
    console.error(
      "warpbench: Electron stopped. If it names its sandbox above, see 'Sandbox' in docs/installing.md.",
    );
  }
  process.exitCode = app.exitCode ?? 1;
}
