// The real window, from the start of its process. Without a display these rows are left out.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { spreadOf } from '../../out/main/engine.js';
import { root } from '../../scripts/command.js';
import { electronExecutable } from '../../scripts/electron.js';
import { hasDisplay } from '../../scripts/window.js';
import { writeLargeNpy } from './large-files.js';

async function inWindows(folder, measure) {
  const env = { ...process.env, WARPBENCH_HOME: join(folder, 'home') };
  const times = [];
  for (let sample = 0; sample < 7; sample++) {
    rmSync(env.WARPBENCH_HOME, { recursive: true, force: true });
    const launched = performance.now();
    const app = await _electron.launch({ executablePath: electronExecutable(), args: [root], env });
    const page = await app.firstWindow();
    await page.getByRole('button', { name: 'Open a file…' }).click({ trial: true });
    times.push(await measure(app, page, launched));
    await app.close();
  }
  return spreadOf(times).median;
}

const workloads = [
  {
    name: 'Window usable after launch',
    async measure(folder) {
      const ms = await inWindows(folder, (_app, _page, launched) => performance.now() - launched);
      return { ms, peers: {}, target: '< 2 s', met: ms < 2000 };
    },
  },
  {
    name: 'Window shows the first rows of a 4 GB .npy',
    async measure(folder) {
      const path = join(folder, 'large.npy');
      const first = writeLargeNpy(path, 4);
      const ms = await inWindows(folder, async (app, page) => {
        await app.evaluate(({ dialog }, path) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
        }, path);
        const start = performance.now();
        await page.getByRole('button', { name: 'Open a file…' }).click();
        await page.getByRole('gridcell', { name: String(first) }).waitFor();
        return performance.now() - start;
      });
      rmSync(path);
      return { ms, peers: {}, target: '< 1 s', met: ms < 1000 };
    },
  },
];

export const launchWorkloads = hasDisplay() ? workloads : [];
