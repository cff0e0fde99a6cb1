// Runs the Playwright tests, under a virtual display where there is no real one.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fail, outputOf, root, succeeds } from './command.js';
import { electronExecutable } from './electron.js';
import { hasDisplay } from './window.js';

const args = process.argv.slice(2);
const playwright = [join(root, 'node_modules/@playwright/test/cli.js'), 'test', ...args];

/**
 * Each shard has a display of its own, since the windows on one share its clipboard and its pointer.
 * @param {number} shard
 * @param {number} shards
 * @returns {Promise<boolean>}
 */
async function passesOnVirtualDisplay(shard, shards) {
  // Two searches for a free display that start from one number could both find the same.
  const display = [`--server-num=${String(100 * shard)}`, '--auto-servernum'];
  const part = [`--shard=${String(shard)}/${String(shards)}`, `--output=test-results/${String(shard)}`];
  const child = spawn(
    'xvfb-run',
    [...display, '--server-args=-screen 0 1920x1200x24', process.execPath, ...playwright, ...part],
    { cwd: root, stdio: 'inherit' },
  );
  await once(child, 'close');
  return child.exitCode === 0;
}

/** @returns {Promise<boolean>} */
async function passesWithNoDisplay() {
  if (!(outputOf('xvfb-run', '--help') && outputOf('xauth', '-V'))) {
    fail(
      'the tests of the window need a display, or a virtual one. On Debian or Ubuntu:\n  sudo apt install xvfb xauth',
    );
  }
  // Playwright empties only a shard's own folder, and the tests' home folder lies beside those.
  rmSync(join(root, 'test-results'), { recursive: true, force: true });
  // One window keeps about one core busy. A few chosen tests, and those that install packages, run in turn.
  const shards = args.join(' ') === '--project=window' ? [1, 2] : [1];
  return (await Promise.all(shards.map((shard) => passesOnVirtualDisplay(shard, shards.length)))).every(
    Boolean,
  );
}

electronExecutable();
const passed = hasDisplay() ? succeeds(process.execPath, ...playwright) : await passesWithNoDisplay();
process.exitCode = passed ? 0 : 1;
