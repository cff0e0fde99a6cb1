import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { warpbench } from '../support/cli.js';
import { hasGpu, test } from './app.js';

test('the example finds the planted split, and plots the feature of a selected row', async ({
  launch,
  scratch,
}) => {
  const { page, traces, field, gridRow, screenshot, ...app } = await launch();
  await screenshot('welcome-five');
  await page
    .getByRole('listitem', { name: 'Split counts' })
    .getByRole('button', { name: 'Run example' })
    .click();
  const planted = Number(
    warpbench('generate', 'splits', '--out', scratch.path('one.csv'), '--rows', '1')
      .stdout.split('\n')[1]
      .split(',')[0],
  );
  const [{ y: gains }] = await traces('Best split of each feature');
  expect(gains.indexOf(Math.max(...gains))).toBe(planted);
  expect((await traces('Left share of x0 by bucket'))[0].z).toHaveLength(100);
  await screenshot('splits');

  await page.getByRole('grid').focus();
  await page.keyboard.press('End');
  expect((await traces('Left share of x19'))[0].x).toHaveLength(40);

  await page.emulateMedia({ colorScheme: 'dark' });
  await field('Table').selectOption('best');
  await gridRow(1).first().click();
  await traces('Left share of x1');
  await screenshot('splits-dark');
  expect(readFileSync(await app.export('Table as CSV', 'best.csv'), 'utf8')).toMatch(
    /^feature,threshold,gini_gain,left_share\nx0,/,
  );

  if (!hasGpu) return;
  await page.getByText('Device and memory').click();
  await field('Memory limit').fill('16MiB');
  await app.run();
  await app.menu('show-timeline');
  await expect(page.getByRole('table', { name: 'Spans' })).toContainText('buffer to stream data');
  await screenshot('splits-streamed');
});

test('a timeline of 60,000 spans draws few, and shows each when zoomed', async ({ launch, scratch }) => {
  // Only its shape matters here, so it repeats the spans of a stored record.
  const record = JSON.parse(
    readFileSync(new URL('../fixtures/run-record-1-argmax.json', import.meta.url), 'utf8'),
  );
  const { wallMs } = record.totals;
  const rounds = Math.ceil(60_000 / record.spans.length);
  const spans = Array.from({ length: rounds }, (_, round) =>
    record.spans.map((span) => ({
      ...span,
      startMs: span.startMs + round * wallMs,
      endMs: span.endMs + round * wallMs,
    })),
  ).flat();
  const long = { ...record, spans, totals: { ...record.totals, wallMs: rounds * wallMs } };
  const { page, menu, traces, button } = await launch(scratch.write('long.json', JSON.stringify(long)));
  await expect(page.getByTestId('split')).toBeVisible();
  await menu('show-timeline');
  const merged = async () =>
    (await traces('Timeline'))
      .flatMap(({ hovertext }) => hovertext)
      .filter((text) => text.includes('Zoom in'));
  expect((await traces('Timeline')).every(({ x }) => x.length <= 601)).toBe(true);
  expect((await merged()).length).toBeGreaterThan(500);

  const box = await page.locator('[data-chart="Timeline"] .nsewdrag').boundingBox();
  await page.mouse.move(box.x + 200, box.y + 30);
  await page.mouse.down();
  await page.mouse.move(box.x + 212, box.y + 30, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await merged()).length).toBe(0);
  await button('Reset zoom').click();
  await expect.poll(async () => (await merged()).length).toBeGreaterThan(500);
});
