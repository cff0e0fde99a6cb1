import { expect } from '@playwright/test';
import { hasGpu, test } from './app.js';

test('a dropped file opens, and its text stays text', async ({ launch, scratch }) => {
  const path = scratch.write('<b>bold.csv', 'site,"<a href=""x"">link</a>",=1+1\n<img src=x>,1,2\n');
  const bench = await launch();
  const input = await bench.page.context().newCDPSession(bench.page);
  const drag = { x: 700, y: 300, data: { items: [], files: [path], dragOperationsMask: 1 } };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await input.send('Input.dispatchDragEvent', { type, ...drag });
  await expect(bench.page.getByRole('columnheader')).toHaveText(['site', '<a href="x">link</a>', '=1+1']);
  await expect(bench.gridRow(0)).toHaveText(['<img src=x>', '1', '2']);
  await bench.run();
  await expect(bench.gridRow(0)).toHaveText(['0', '1', '2', '=1+1']);
  await expect(bench.page.locator('a, img, b')).toHaveCount(0);
});

test('bad input names its cause, and earlier runs stay', async ({ launch, scratch }) => {
  const bench = await launch(scratch.write('good.tsv', '1\t3\t1\t3\t1\n'));
  const alert = bench.page.getByRole('alert').first();
  await bench.run();

  await bench.field('Repeat').fill('often');
  await expect(alert).toHaveText('Repeat must be a whole number from 1 to 10000, not "often".');
  await expect(bench.field('Repeat')).toHaveAttribute('aria-invalid', 'true');
  await bench.field('Repeat').fill('');
  if (!hasGpu) {
    await bench.field('Back end').selectOption('cuda');
    await bench.button('Run').click();
    await expect(alert).toContainText('No GPU can be used.');
    await bench.screenshot('no-gpu');
    await bench.field('Back end').selectOption('auto');
  }

  for (const [path, message] of [
    [scratch.path('absent.csv'), 'no such file'],
    [scratch.write('empty.csv', ''), 'empty.csv is empty'],
    [scratch.write('ragged.csv', '1,2\n3,4\n5\n'), 'line 3 has 1 cell'],
    [scratch.write('cut.json', '{"formatVersion": 1,'), 'not a run record'],
  ]) {
    await bench.open(path);
    await expect(alert).toContainText(message);
  }
  await bench.runs.first().getByRole('button').first().click();
  await expect(bench.gridRow(0)).toHaveText(['0', '1', '3']);
  await bench.button('Run again').click();
  await expect(bench.runs).toHaveCount(2);
});

test('a raw file asks for its type and shape', async ({ launch, scratch }) => {
  const bench = await launch(scratch.write('values.bin', Int16Array.of(1, 2, 3, 4, 5, 6)));
  const alert = bench.page.getByRole('alert').first();
  await expect(alert).toContainText('Give its type and shape');
  await bench.field('Type').selectOption('int16');
  await bench.field('Shape').fill('2x4');
  await bench.button('Read again').click();
  await expect(alert).toContainText('has 12 bytes, but 2 × 4 values of int16 take 16 bytes');
  await bench.screenshot('raw');
  await bench.field('Shape').fill('2x-1');
  await bench.field('Order').selectOption('column');
  await bench.button('Read again').click();
  await expect(bench.gridRow(1)).toHaveText(['2', '4', '6']);
});
