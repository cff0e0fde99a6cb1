import { readFileSync, rmSync } from 'node:fs';
import { expect } from '@playwright/test';
import { warpbench } from '../support/cli.js';
import { hasGpu, noGpuReason, test } from './app.js';

const text = (path) => readFileSync(path, 'utf8');
const cellsOf = (csv) =>
  csv
    .trim()
    .split('\n')
    .map((line) => line.split(','));

test('load, run, read the timeline, export, and open the record again', async ({ launch, scratch }) => {
  const planted = warpbench(
    'generate',
    'argmax',
    '--out',
    scratch.path('scores.npy'),
    '--order',
    'column',
  ).stdout;
  const bench = await launch();
  const { page } = bench;
  await expect(page.getByText('Drop a matrix here')).toBeVisible();
  await bench.screenshot('welcome');

  await bench.open(scratch.path('scores.npy'));
  await expect(page.getByText('8 × 163,317 · float32 · column order')).toBeVisible();
  await expect(bench.gridRow(7).first()).toHaveText(/^-?0\.\d+$/);
  await bench.screenshot('data');

  await bench.field('Verify').check();
  await bench.run();
  await page.getByText('✓ verified').hover();
  await expect(page.getByRole('tooltip')).toContainText('Verified (full): 8 of 8');
  const [, ...answers] = cellsOf(planted);
  await expect(bench.gridRow(5).nth(1)).toHaveText(answers[5][1]);
  await bench.gridRow(5).first().click();
  expect((await bench.traces('Row 5 and its maximum')).at(-1).x).toEqual([Number(answers[5][1])]);
  await bench.screenshot('result');

  expect(text(await bench.export('Table as CSV', 'table.csv'))).toBe(planted);
  expect(JSON.parse(text(await bench.export('Table as JSON', 'table.json'))).map(Object.values)).toEqual(
    answers.map((row) => row.map(Number)),
  );
  const lastRow = readFileSync(await bench.export('Table as .npy', 'table.npy')).subarray(-20);
  expect([lastRow.readBigInt64LE(0), lastRow.readBigInt64LE(8), lastRow.readFloatLE(16)].map(String)).toEqual(
    answers[7],
  );
  expect(text(await bench.export('Chart as SVG', 'result.svg'))).toMatch(/^<svg.*The maximum of each row/s);

  await bench.menu('show-timeline');
  await expect(bench.split).toHaveText(
    hasGpu ? /^GPU .* copy in \d+%, device fill .* kernel/ : /^CPU .* compute \d+%/,
  );
  const bars = (await bench.traces('Timeline')).filter(({ type }) => type === 'bar');
  expect(bars.map(({ name }) => name)).toEqual(
    hasGpu ? ['host', 'device fill', 'copy out', 'copy in', 'kernel'] : ['host', 'compute'],
  );
  const png = readFileSync(await bench.export('Chart as PNG', 'timeline.png'));
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  expect(png.readUInt32BE(16)).toBeGreaterThan(1000);

  const recordPath = await bench.export('Run record', 'run.json');
  const record = JSON.parse(text(recordPath));
  expect(record).toMatchObject({
    formatVersion: 1,
    variant: 'tuned',
    backend: hasGpu ? 'cuda' : 'cpu',
    verified: 'full',
  });
  expect(bars.flatMap(({ x }) => x)).toHaveLength(record.spans.length);
  const spans = cellsOf(text(await bench.export('Spans as CSV', 'spans.csv')));
  expect(spans).toEqual([
    Object.keys(record.spans[0]),
    ...record.spans.map((span) => Object.values(span).map(String)),
  ]);
  const { traceEvents } = JSON.parse(text(await bench.export('Chrome trace', 'trace.json')));
  expect(traceEvents.filter(({ ph }) => ph === 'X').map(({ name }) => name)).toEqual(
    record.spans.map(({ name }) => name),
  );

  const split = await bench.split.textContent();
  await bench.app.close();
  // As on someone else's machine.
  rmSync(scratch.path('home'), { recursive: true });
  const reopened = await launch(recordPath);
  await reopened.menu('show-timeline');
  await expect(reopened.split).toHaveText(split);
  await reopened.menu('show-result');
  await expect(reopened.gridRow(5).nth(1)).toHaveText(answers[5][1]);
  await reopened.willChoose(scratch.write('other.csv', '1,2\n3,4\n'));
  await reopened.button('Run again').click();
  await expect(reopened.page.getByRole('alert')).toContainText('differs from the scores.npy');
  await reopened.willChoose(scratch.path('scores.npy'));
  await reopened.button('Run again').click();
  await expect(reopened.runs).toHaveCount(2);
  expect(text(await reopened.export('Table as CSV', 'again.csv'))).toBe(planted);
});

test('one click runs the example', async ({ launch }) => {
  const bench = await launch();
  await bench.page
    .getByRole('listitem', { name: 'Row argmax' })
    .getByRole('button', { name: 'Run example' })
    .click();
  await expect(bench.page.getByText('Argmax of argmax example')).toBeVisible();
  await expect(bench.gridRow(7).nth(2)).toHaveText(/^2\.\d+$/);
});

test('recorded runs name their card, and their timeline hovers and zooms', async ({ launch }) => {
  const bench = await launch();
  const { page } = bench;
  await bench.menu('recorded-argmax');
  await expect(bench.runs).toHaveText([
    /tuned.*Recorded: H100/s,
    /two-pass.*Recorded: H100/s,
    /thread-per-row.*Recorded: H100/s,
    /two-pass.*Recorded: H100/s,
  ]);
  await bench.runs.nth(1).getByRole('button').first().click();
  await expect(page.getByRole('table', { name: 'Kernels' })).toContainText('argmaxFirstPass');
  await bench.traces('Timeline');
  await expect(page.locator('.ytick')).toHaveText(['host', 'copy in', 'kernel', 'copy out']);

  const widestBar = async () =>
    (
      await page
        .locator('.barlayer .point')
        .evaluateAll((bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()))
    ).toSorted((a, b) => b.width - a.width)[0];
  const { x, y, width, height } = await widestBar();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await expect(page.locator('.hovertext')).toContainText(/copy in matrix.*4\.98 MiB at [\d.]+ GB\/s/);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('.main-svg').first()).toHaveCSS('background-color', 'rgb(21, 24, 29)');
  await bench.screenshot('recorded-dark');

  const shownTime = () =>
    page.locator('[data-chart]').evaluate(({ layout }) => layout.xaxis.range[1] - layout.xaxis.range[0]);
  const whole = await shownTime();
  await page.mouse.wheel(0, -200);
  await expect.poll(shownTime).toBeLessThan(whole);
  await bench.button('Reset zoom').click();
  await expect.poll(shownTime).toBe(whole);
  await bench.button('argmaxFirstPass').click();
  await expect.poll(shownTime).toBeLessThan(whole / 2);
});

test('variants, geometry, occupancy and resident data on the GPU', async ({ launch, scratch }) => {
  test.skip(!hasGpu, noGpuReason);
  warpbench('generate', 'argmax', '--out', scratch.path('scores.npy'), '--order', 'column');
  const bench = await launch(scratch.path('scores.npy'));
  const { page } = bench;
  await bench.openLaunch();
  await bench.field('Variant').selectOption('thread-per-row');
  await bench.field('Threads').fill('2048');
  await expect(page.getByRole('alert')).toContainText('at most 1024 threads');
  await bench.field('Threads').fill('50x3');
  await bench.field('Blocks').fill('3');
  await expect(bench.field('Occupancy')).toHaveText(/^\d+%$/);
  await bench.field('Resident data').check();
  await bench.run();
  await bench.menu('show-timeline');
  await expect(page.getByText('3 blocks of 50x3 threads')).toBeVisible();
  await expect(bench.split).not.toContainText('copy in');

  await page.getByText('Device and memory').click();
  await bench.field('Memory limit').fill('1MiB');
  await bench.button('Run').click();
  await expect(page.getByRole('alert')).toContainText('Out of GPU memory');
  await expect(bench.runs).toHaveCount(1);

  for (const label of ['Memory limit', 'Blocks', 'Threads']) await bench.field(label).fill('');
  await page.getByText('Device and memory').click();
  await bench.field('Resident data').uncheck();
  await bench.field('Verify').check();
  await bench.field('Repeat').fill('20');
  await bench.menu('show-timeline');
  for (const variant of ['two-pass', 'tuned']) {
    await bench.field('Variant').selectOption(variant);
    await bench.run();
  }
  await expect(page.getByRole('table', { name: 'Kernels' })).toContainText('argmaxAcrossRows');
  await expect(page.getByText(/Pool: [\d.]+ MiB in use/)).toBeVisible();
  await bench.traces('Timeline');
  await bench.screenshot('timeline');
});
