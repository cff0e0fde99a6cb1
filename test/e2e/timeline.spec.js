import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { warpbench } from '../support/cli.js';
import { recordWithSpans } from '../support/long-record.js';
import { hasGpu, noGpuReason, test } from './app.js';

const shownRange = (page) =>
  page.locator('[data-chart="Timeline"]').evaluate(({ layout }) => layout.xaxis.range);

async function drag(page, from, to) {
  const { x, y, width } = await page.locator('[data-chart="Timeline"] .nsewdrag').boundingBox();
  await page.mouse.move(x + from * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 20, { steps: 4 });
  await page.mouse.up();
}

test('a timeline pans, sums a range, shows a second run, and is saved with its legend', async ({
  launch,
}) => {
  const bench = await launch();
  const { page, button } = bench;
  await bench.menu('recorded-circle');
  await expect(bench.runs).toHaveCount(3);
  await bench.traces('Timeline');
  const [start, end] = await shownRange(page);
  await drag(page, 0.5, 0.25);
  await expect.poll(async () => ((await shownRange(page))[0] - start) / (end - start)).toBeCloseTo(0.25, 1);
  await button('Reset zoom').click();

  await bench.field('Second run').selectOption('2');
  await expect(page.locator('.ytick')).toContainText(['run 3: kernel', 'run 2: kernel']);
  await button('Select range').click();
  await drag(page, 0.1, 0.4);
  await expect(page.getByTestId('range').locator('p')).toHaveText([
    /^Selected in run 3, [\d.]+ µs: /,
    /^Selected in run 2, [\d.]+ µs: .*kernel/,
  ]);
  await expect(page.getByRole('table', { name: 'Spans' })).toContainText('Of the range');
  await bench.expectAccessible();
  await bench.screenshot('two-runs');
  const image = readFileSync(await bench.export('Chart as SVG', 'two.svg'), 'utf8');
  for (const text of ['legendtext', 'time (µs)', 'run 2: circle, host-loop', 'H100'])
    expect(image).toContain(text);
  await button('Clear selection').click();

  const [, whole] = await shownRange(page);
  const plot = bench.field('Explore the timeline');
  await plot.press('+');
  await plot.press('Enter');
  await expect.poll(async () => (await shownRange(page))[1] / whole).toBeCloseTo(0.75, 1);
  await expect(page.getByTestId('range')).toBeVisible();
});

test('Shift turns a drag into a selection before the next event can come', async ({ launch }) => {
  const { page, menu, traces } = await launch();
  await menu('recorded-circle');
  await traces('Timeline');
  const mode = await page.locator('[data-chart="Timeline"]').evaluate(async (plot) => {
    window.dispatchEvent(new KeyboardEvent('keydown', { key: 'Shift' }));
    // Promises that are ready run before any other event.
    for (let turn = 0; turn < 500; turn++) await undefined;
    return plot.layout.dragmode;
  });
  expect(mode).toBe('select');
});

test('a timeline of 100,000 spans draws few, and shows each when zoomed', async ({ launch, scratch }) => {
  const { page, menu, traces, button, field } = await launch(
    scratch.write('long.json', recordWithSpans(100_000)),
  );
  await expect(page.getByTestId('split')).toBeVisible();
  await menu('show-timeline');
  const joined = async () =>
    (await traces('Timeline'))
      .flatMap(({ hovertext }) => hovertext)
      .filter((text) => text.includes('Zoom in')).length;
  expect((await traces('Timeline')).every(({ x }) => x.length <= 400)).toBe(true);
  expect(await joined()).toBeGreaterThan(40);

  for (let step = 0; step < 11; step++) await field('Explore the timeline').press('+');
  await expect.poll(joined).toBe(0);
  await button('Reset zoom').click();
  await expect.poll(joined).toBeGreaterThan(40);
});

test("an answer with its timeline on the GPU, which is the README's picture", async ({ launch, scratch }) => {
  test.skip(!hasGpu, noGpuReason);
  const path = scratch.path('bores.csv');
  warpbench('generate', 'circle', '--out', path, '--circles', '20000', '--points', '64');
  const bench = await launch(path);
  await bench.resize(1280, 747);
  await bench.field('Operation').selectOption('circle');
  await bench.pick('Group', 'group');
  await bench.field('Verify').check();
  // The first run of a window also loads the kernel and measures the device.
  await bench.run();
  await bench.run();
  await bench.run();
  await expect(bench.answer).toHaveText(/^20,000 circles, with radii from /);
  await bench.traces('Radii');
  await bench.screenshot('readme-result');
  await bench.menu('show-timeline');
  await bench.page.mouse.move(700, 5);
  expect((await bench.traces('Timeline')).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['copy in', 'kernel']),
  );
  await bench.screenshot('readme');
  await bench.openLaunch();
  await expect(bench.field('Occupancy')).toHaveText(/^\d+%$/);
  await bench.expectAccessible();
  await bench.screenshot('launch');
});
