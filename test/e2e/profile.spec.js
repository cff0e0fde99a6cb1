import { existsSync, readFileSync, rmSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from '@playwright/test';
import { copyEvent, kernelEvent, traceText } from '../support/made-up-traces.js';
import { buildMock, canMock } from '../support/mock-cuda.js';
import { asked, test, willAnswer } from './app.js';

async function drop({ page }, path) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
}

test('a dropped trace shows its tables, its streams and its advice, and two compare', async ({
  launch,
  scratch,
}) => {
  const name = 'void lib::scale<b>(float*)';
  const [slow, fast] = [400, 100].map((us) => {
    const events = [
      copyEvent('HtoD (Pageable -> Device)', 0, 500, 1 << 22),
      kernelEvent(name, 500, us, { stream: 13 }),
    ];
    return scratch.write(`${us}.json.gz`, gzipSync(traceText(events)));
  });
  const bench = await launch();
  const { page } = bench;
  await drop(bench, slow);
  await expect(bench.answer).toHaveText('scale<b> took 400 µs, in 1 launch.');
  await expect(bench.gridRow(0).first()).toHaveAttribute('data-help', name);
  await expect(bench.button('Run again')).toBeDisabled();
  await bench.button('Timeline').click();
  await expect(page.locator('[data-chart=Timeline] .ytick')).toHaveText(['stream 7', 'stream 13']);
  await bench.button('Advice').click();
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
    'Copies to the GPU use pageable memory',
  );
  await bench.expectAccessible();

  await bench.open(fast);
  await expect(bench.runs).toHaveCount(2);
  await bench.button('Compare').click();
  for (const box of await page.getByRole('list', { name: 'Runs to compare' }).getByRole('checkbox').all())
    await box.check();
  await bench.button('Compare ticked runs').click();
  await expect(page.getByTestId('conclusion')).toContainText('kernels 400 µs → 100 µs (4× faster)');
});

test('recorded profiles show a finding on its line with no GPU', async ({ launch }) => {
  const bench = await launch();
  await bench.resize(1280, 800);
  await bench.screenshot('welcome');
  await bench.button('Recorded profiles').click();
  await expect(bench.runs).toHaveCount(10);
  await bench.runs
    .filter({ hasText: 'bank-conflicts.cu', hasNotText: 'mended' })
    .getByRole('button')
    .first()
    .click();
  await expect(bench.page.locator('.under-line')).toContainText('tile[32][32 + 1]');
  await bench.expectAccessible();
  await bench.screenshot('recorded-profile');
  await bench.button('Timeline').click();
  await bench.traces('Timeline');
  await bench.screenshot('recorded-profile-timeline');
});

test.describe('with the tracer, nvcc and CUPTI', () => {
  test.skip(!canMock, 'One of them is missing.');

  test('no command runs until it is confirmed, and that of an opened record is always shown', async ({
    launch,
    scratch,
  }) => {
    const bench = await launch();
    const { page } = bench;
    const mark = scratch.path('ran');
    await bench.button('Profile a program…').click();
    await expect(bench.field('Program')).toBeFocused();
    await bench.field('Program').fill("sh -c 'touch ran; echo \u202edone'");
    await bench.field('Folder').fill(scratch.folder);
    await willAnswer(bench, 'Cancel');
    await bench.button('Run').click();
    await expect
      .poll(() => asked(bench))
      .toEqual([expect.stringContaining(`sh -c 'touch ran; echo \\u{202e}done'\nin ${scratch.folder}\n`)]);
    expect(existsSync(mark)).toBe(false);

    await willAnswer(bench, 'Run');
    await bench.run();
    await expect(page.getByRole('alert')).toContainText('No work of a GPU was seen');
    await expect(page.getByRole('log')).toContainText('done');
    await bench.run();
    expect(await asked(bench)).toHaveLength(1);

    rmSync(mark);
    await willAnswer(bench, 'Cancel');
    await bench.open(await bench.export('Run record', 'saved.json'));
    await expect(bench.runs).toHaveCount(3);
    await bench.button('Run again').click();
    await expect
      .poll(() => asked(bench))
      .toEqual([expect.stringContaining('a record that was not made here')]);
    expect(existsSync(mark)).toBe(false);

    await willAnswer(bench, 'Run');
    await bench.field('Program').fill("sh -c 'echo $$ > ran; exec sleep 100'");
    await bench.button('Run').click();
    await expect.poll(() => existsSync(mark) && readFileSync(mark, 'utf8')).toMatch(/\d\n/);
    await bench.button('Cancel').click();
    await expect(page.getByRole('alert')).toContainText('The program was cancelled');
    expect(existsSync(`/proc/${readFileSync(mark, 'utf8').trim()}`)).toBe(false);
  });

  test('a dropped .cu file shows its build error, and once edited its counts and findings', async ({
    launch,
    scratch,
  }) => {
    const { library, environment } = buildMock(scratch);
    const sourceWith = (value) => `extern "C" void mock(const char*);
__global__ void fill(float* data) {
  data[8 * threadIdx.x] = ${value};  // <img src=x>
}
int main() { mock("start"); mock("_Z4fillPf"); }
`;
    const bench = await launch();
    const { page } = bench;
    await bench.app.evaluate((_, added) => void Object.assign(process.env, added), environment);
    await willAnswer(bench, 'Run');
    await drop(bench, scratch.write('fill.cu', sourceWith('nothing')));
    await expect(bench.field('Program')).toHaveValue('fill.cu');
    await bench.field('nvcc flags').fill(`-Xlinker ${library}`);
    expect(await asked(bench)).toEqual([]);
    await bench.button('Run').click();
    await expect(page.getByRole('alert')).toContainText('fill.cu(3): error', { timeout: 60_000 });
    await bench.screenshot('profile-build-error');

    scratch.write('fill.cu', sourceWith('1'));
    await bench.menu('run');
    await expect(page.locator('.has-finding')).toHaveText('  data[8 * threadIdx.x] = 1;  // <img src=x>', {
      timeout: 60_000,
    });
    expect(await asked(bench)).toEqual([expect.stringContaining('with the nvcc flags -Xlinker')]);
    await expect(page.locator('.counts .figures span')).toHaveText(['1', '32', '8', '32']);
    await expect(page.locator('.under-line')).toContainText('Line 3 uses 12.5% of each sector');
    await bench.expectAccessible();
    await bench.button('Advice').click();
    await bench.button('in fill at fill.cu:3').click();
    await expect(bench.button('Source')).toHaveAttribute('aria-current', 'true');
  });
});
