// The story of docs/kernels.md, on a real GPU: a pasted kernel is mended with nothing but what the window says.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { npyHeader } from '../../out/main/engine.js';
import { hasNvcc, hasTracer, inRoot } from '../support/programs.js';
import { hasGpu, noGpuReason, test, willAnswer } from './app.js';

const side = 1024;

/** Whole numbers, so that the product is exact. That of these two has a closed form. */
const matrices = {
  a: (row, column) => (row % 7) + (column % 2),
  b: (row, column) => (column % 5) * (row % 2),
  expected: (row, column) => ((row % 7) + 1) * (column % 5) * (side / 2),
};

test('a slow product of matrices is mended by its advice', async ({ launch, scratch }) => {
  test.skip(!hasGpu || !hasNvcc || !hasTracer, noGpuReason ?? 'nvcc or the tracer is missing.');
  const paths = Object.entries(matrices).map(([name, valueAt]) => {
    const values = Float32Array.from({ length: side * side }, (_, at) =>
      valueAt(Math.floor(at / side), at % side),
    );
    const path = scratch.path(`${name}.npy`);
    writeFileSync(path, Buffer.concat([npyHeader("'<f4'", [side, side], false), Buffer.from(values.buffer)]));
    return path;
  });
  const bench = await launch(...paths.toReversed());
  const { page } = bench;
  await bench.resize(1280, 800);
  await expect(page.locator('[popovertarget=files]')).toContainText('a.npy');
  await bench.field('Operation').selectOption('Your kernel');
  const [editor, source] = [
    bench.field('Source of your kernel'),
    readFileSync(inRoot('test/programs/product.cu'), 'utf8'),
  ];
  await editor.fill(source);
  await expect(bench.field('Launch lines')).toHaveValue(
    'multiply<<<blocks, threads>>>(a, b, a_rows, product);',
  );
  await bench.field('Data of b').selectOption('b.npy');
  await bench.field('Expected of product').selectOption('expected.npy');
  await bench.field('Blocks').fill('32x32');
  await bench.field('Threads').fill('32x32');
  await willAnswer(bench, 'Run');
  await bench.run();
  await expect(page.getByText('✓ verified')).toBeVisible();
  const finding = page.locator('.under-line .finding').first();
  await expect(finding).toContainText('Uncoalesced reads');
  await bench.screenshot('slow-kernel-finding');

  const linesOf = (mark) => finding.locator(mark).allTextContents();
  const [before, after] = [await linesOf('del'), await linesOf('ins')];
  await editor.fill(before.reduce((text, line, at) => text.replace(line, after[at]), source));
  await editor.press('Control+Enter');
  await expect(bench.runs).toHaveCount(2);
  await expect(page.getByText('✓ verified')).toBeVisible();
  await expect(page.locator('.under-line')).toHaveCount(0);
  await bench.screenshot('slow-kernel-mended');
  await bench.button('Timeline').click();
  await bench.traces('Timeline');
  await bench.screenshot('slow-kernel-timeline');

  await bench.button('Compare').click();
  for (const box of await page.getByRole('list', { name: 'Runs to compare' }).getByRole('checkbox').all())
    await box.check();
  await bench.button('Compare ticked runs').click();
  await expect(page.getByLabel('Edits').locator('ins').first()).toContainText('row = blockIdx.y');
  await bench.screenshot('slow-kernel-gain');
});
