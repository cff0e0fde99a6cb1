// Your kernel, with the real nvcc. The CUDA runtime is a stand-in, so the launch lines do the work on the host.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { warpbench } from '../support/cli.js';
import { hasNvcc, hasTracer, inRoot } from '../support/programs.js';
import { test, willAnswer, asked } from './app.js';

const sourceWith = (factor) => `__global__ void twice(const float* data, int n, float* out);
void onHost(int count, const float* data, float* out) {
  for (int at = 0; at < count && at < 3; at++) out[at] = ${factor} * data[at];
}
`;
const built = { timeout: 40_000 };

test('a kernel is confirmed once, mended in its file, checked, and kept', async ({ launch, scratch }) => {
  test.skip(!hasNvcc || !hasTracer, 'nvcc or the tracer is missing.');
  execFileSync('nvcc', ['-c', inRoot('test/support/host_runtime.cpp'), '-o', scratch.path('runtime.o')]);
  const path = scratch.write('twice.cu', sourceWith('2'));
  let bench = await launch(
    scratch.write('answer.csv', 'y\n2\n4\n6\n'),
    scratch.write('data.csv', 'x\n1\n2\n3\n'),
  );
  const { page } = bench;
  await bench.resize(1280, 720);
  const editor = bench.field('Source of your kernel');
  await expect(page.locator('[popovertarget=files]')).toContainText('data.csv');
  await bench.field('Operation').selectOption('Your kernel');
  await bench.willChoose(path);
  await bench.button('Open a .cu file…').click();
  await expect(bench.field('Launch lines')).toHaveValue(
    'twice<<<blocks, threads>>>(data, data_rows * data_columns, out);',
  );
  await bench.field('Launch lines').fill('onHost(threads.x, data, out);');
  await bench.field('Threads').fill('2,3,6');
  await bench.field('nvcc flags').fill(`-cudart none ${scratch.path('runtime.o')}`);
  await bench.field('Expected of out').selectOption('answer.csv');
  await bench.field('Open out as data').check();
  await editor.fill(sourceWith('two'));

  await willAnswer(bench, 'Cancel');
  await bench.button('Run').click();
  await expect.poll(() => asked(bench)).toEqual([expect.stringContaining(`twice.cu\nin ${scratch.folder}`)]);
  await willAnswer(bench, 'Run');
  await editor.press('Control+Enter');
  await expect(page.locator('.under-line')).toContainText('"two" is undefined', built);
  await expect(page.locator('.has-finding')).toContainText('two * data');
  expect(readFileSync(path, 'utf8')).toBe(sourceWith('2'));
  await bench.screenshot('kernel-error');

  scratch.write('twice.cu', sourceWith('2.f'));
  await bench.button("Take the file's").click();
  await bench.button('Run').click();
  await expect(bench.runs).toHaveCount(1, built);
  expect(await asked(bench)).toHaveLength(1);
  await expect(page.getByRole('alert')).toContainText('With threads 2: 1 of the 3 values of out differ');
  await expect(page.getByText('out is open as the data out 1.npy.')).toBeVisible();
  await expect(editor).toBeVisible();
  const exported = JSON.parse(readFileSync(await bench.export('Run record', 'twice.json'), 'utf8'));
  expect(exported).toMatchObject({ variant: 'kernel', verified: 'failed' });
  await bench.expectAccessible();
  await page.emulateMedia({ colorScheme: 'dark' });
  await bench.screenshot('kernel-run');
  await bench.button('Result').click();
  await expect(bench.selectedRow.nth(5)).toHaveText('full');
  expect(await bench.traces('Time against threads')).toMatchObject([{ x: [3, 6] }]);
  await bench.screenshot('kernel-points');

  await bench.button('Run again').click();
  await expect(bench.runs).toHaveCount(2, built);
  await bench.button('Result').click();
  const saved = await bench.export('Run record', 'saved.json');
  const { flags } = JSON.parse(readFileSync(saved, 'utf8')).profile.kernelRun;
  const nvcc = `-cudart none ${scratch.path('runtime.o')}`;
  expect(warpbench('kernel', path, ...flags, '--threads', '3', '--nvcc', nvcc).stdout).toContain(',full,');
  await bench.open(saved);
  await expect(bench.runs).toHaveCount(3);
  await bench.button('Run again').click();
  await expect(page.getByText('This is from a record that was not made here.')).toBeVisible();
  await willAnswer(bench, 'Cancel');
  await bench.button('Run').click();
  await expect.poll(() => asked(bench)).toEqual([expect.stringContaining('not made here')]);

  await editor.fill('// unsaved');
  await bench.app.close();
  bench = await launch();
  await expect(bench.field('Source of your kernel')).toHaveText('// unsaved');
  await bench.field('Earlier source').selectOption({ index: 1 });
  await expect(bench.field('Source of your kernel')).toContainText('two * data');
});

test("a slow variant's finding opens the starter at its line, with the next step as a diff", async ({
  launch,
}) => {
  const bench = await launch();
  const { page } = bench;
  await bench.resize(1280, 720);
  const editor = bench.field('Source of your kernel');
  await bench.open(inRoot('assets/recorded/subsets-first-attempt.json'));
  await bench.button('Advice').click();
  await bench.screenshot('advice-to-code');
  await bench.button('See this in the code').first().click();
  await expect(page.locator('.has-finding')).toContainText('new double[');
  await expect(page.locator('.under-line')).toHaveText('All threads queue for the one device heap.');
  await expect(bench.field('Data of data').locator(':checked')).toHaveText('subsets-data.npy');
  await expect(bench.field('Expected of least').locator(':checked')).toHaveText('subsets-expected.npy');
  await bench.button('Next step…').click();
  await expect(page.getByLabel('Edits').locator('del').last()).toContainText('delete[] products');
  await bench.expectAccessible();
  await bench.screenshot('starter-next-step');

  await bench.button('Take this step').click();
  await expect(page.getByLabel('Steps', { exact: true })).toContainText('step 2 of 3');
  await expect(bench.field('Earlier source')).toHaveCount(0);
  await editor.fill('// mine');
  await bench.field('Starter').selectOption('splits');
  await expect(bench.field('Launch lines')).toHaveValue(/^countLeft/);
  await expect(bench.field('Earlier source').locator('option')).toHaveCount(2);
  await bench.screenshot('starter');
  await bench.button('Time to beat').click();
  await expect(page.getByRole('main')).toContainText('splits-data.npy');
  await expect(page.getByTestId('conclusion')).toContainText('Fastest: tuned');
  await expect(bench.button('Run')).toBeEnabled();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await bench.screenshot('starter-mark');
});

test("a starter's recorded steps compare with no GPU, and one opens in the editor", async ({ launch }) => {
  const bench = await launch();
  const { page } = bench;
  await bench.resize(1280, 800);
  await bench.button('Write a kernel').click();
  await bench.field('Starter').selectOption('circle');
  await bench.button('Recorded runs').click();
  await expect(bench.runs).toHaveCount(3);
  await expect(page.getByTestId('conclusion')).toContainText('faster');
  await expect(page.getByLabel('Edits').first()).toContainText('sumOverWarp');
  await bench.screenshot('starter-recorded');
  await bench.button('Sweep').click();
  await expect(page.getByTestId('conclusion')).toContainText('Fastest: tuned');
  await bench.runs.filter({ hasText: 'circle-2.cu' }).getByRole('button').first().click();
  await bench.screenshot('starter-recorded-run');
  await bench.button('Run again').click();
  await expect(page.getByLabel('Steps', { exact: true })).toContainText('step 2 of 3');
});
