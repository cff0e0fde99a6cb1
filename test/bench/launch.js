// The real window, from the start of its process. Without a display these rows are left out.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from '@playwright/test';
import { root } from '../../scripts/command.js';
import { electronExecutable } from '../../scripts/electron.js';
import { hasDisplay } from '../../scripts/window.js';
import { recordWithSpans } from '../support/long-record.js';
import { traceOfLaunches } from '../support/made-up-traces.js';
import { writeLargeNpy } from './large-files.js';
import { medianOf } from './measure.js';

function inWindows(folder, count, measure) {
  const env = { ...process.env, WARPBENCH_HOME: join(folder, 'home') };
  return medianOf(count, async () => {
    rmSync(env.WARPBENCH_HOME, { recursive: true, force: true });
    const launched = performance.now();
    const app = await _electron.launch({ executablePath: electronExecutable(), args: [root], env });
    const page = await app.firstWindow();
    await page.getByRole('button', { name: 'Open a file…' }).click({ trial: true });
    return Promise.resolve(measure(app, page, launched)).finally(() => app.close());
  });
}

function willChoose(app, path) {
  return app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
  }, path);
}

/** Looks at each frame. A locator's own waiting looks only twice a second, which would be added to the time. */
const shown = (page, selector) =>
  page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector);

/** Runs in the page: the median time from a key that zooms in to the frame that shows it. */
async function zoomStepMs(keyTarget) {
  const plot = document.querySelector('[data-chart="Timeline"]');
  const times = [];
  for (let step = 0; step < 11; step++) {
    const start = performance.now();
    const drawn = new Promise((resolve) => plot.once('plotly_afterplot', resolve));
    keyTarget.dispatchEvent(new KeyboardEvent('keydown', { key: '+', bubbles: true }));
    await drawn;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[5];
}

const longFiles = {
  'a timeline of 100,000 spans': recordWithSpans,
  'a profile of 100,000 launches': traceOfLaunches,
};

function longTimeline(name, subject, limitMs, windows, timeOf) {
  return {
    name: `Window ${name} ${subject}`,
    async measure(folder) {
      const path = join(folder, 'long.json');
      writeFileSync(path, longFiles[subject](100_000));
      const ms = await inWindows(folder, windows, async (app, page) => {
        await willChoose(app, path);
        const start = performance.now();
        await page.getByRole('button', { name: 'Open a file…' }).click();
        await shown(page, '[data-testid=split]');
        await page.getByRole('button', { name: 'Timeline', exact: true }).click();
        await shown(page, '[data-chart="Timeline"] .nsewdrag');
        return timeOf(page, start);
      });
      return { ms, peers: {}, target: `< ${limitMs} ms`, met: ms < limitMs };
    },
  };
}

const workloads = [
  {
    name: 'Window usable after launch',
    async measure(folder) {
      const ms = await inWindows(folder, 5, (_app, _page, launched) => performance.now() - launched);
      return { ms, peers: {}, target: '< 2 s', met: ms < 2000 };
    },
  },
  {
    name: 'Window shows the first rows of a 4 GB .npy',
    async measure(folder) {
      const path = join(folder, 'large.npy');
      const first = writeLargeNpy(path, 4);
      const ms = await inWindows(folder, 5, async (app, page) => {
        await willChoose(app, path);
        const start = performance.now();
        await page.getByRole('button', { name: 'Open a file…' }).click();
        await shown(page, `[role=gridcell][data-help="${first}"]`);
        return performance.now() - start;
      });
      rmSync(path);
      return { ms, peers: {}, target: '< 1 s', met: ms < 1000 };
    },
  },
  ...Object.keys(longFiles).flatMap((subject) => [
    longTimeline('opens', subject, 2000, 3, (_page, start) => performance.now() - start),
    longTimeline('zooms', subject, 100, 1, (page) =>
      page.getByLabel('Explore the timeline').evaluate(zoomStepMs),
    ),
  ]),
];

export const launchWorkloads = hasDisplay() ? workloads : [];
