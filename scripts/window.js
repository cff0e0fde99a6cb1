// Opens the window from a checkout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { fail, root } from './command.js';

/** @returns {boolean} */
export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY) || Boolean(process.env.WAYLAND_DISPLAY);
}

/**
 * @param {string[]} files
 * @returns {Promise<void>}
 */
export async function openWindow(files) {
  if (!hasDisplay()) {
    fail(
      'there is no display, so the window cannot open. The command line needs none:\n' +
        '  npx warpbench --help\n' +
        '  npx warpbench generate argmax --out matrix.npy && npx warpbench run argmax matrix.npy\n' +
        'For a virtual display, install xvfb and xauth, and use `xvfb-run npm start`.',
    );
  }
  const { electronExecutable } = await import('./electron.js');
  // Chromium's own sandbox cannot start as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Editors built on Electron set this for their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(electronExecutable(), [root, ...flags, ...files.map((file) => resolve(file))], {
    stdio: 'inherit',
    env,
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM']))
    process.on(signal, () => app.kill(signal));
  await once(app, 'exit');
  if (app.signalCode === 'SIGTRAP' && process.platform === 'linux') {
    console.error(
      "warpbench: Electron stopped. If it names its sandbox above, see 'Sandbox' in docs/development.md.",
    );
  }
  process.exitCode = app.exitCode ?? 1;
}
