import { expect } from '@playwright/test';
import { test } from './app.js';

const operations = ['argmax', 'circle', 'subsets', 'adjacency', 'splits'];

for (const [colorScheme, width, height] of [
  ['light', 1280, 720],
  ['dark', 1280, 720],
])
  test(`every view is accessible, and fits a ${colorScheme} window of ${width} × ${height}`, async ({
    launch,
  }) => {
    const bench = await launch();
    const { page } = bench;
    await page.emulateMedia({ colorScheme });
    await bench.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size),
      [width, height],
    );
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width);
    const check = async (name) => {
      await expect(page.locator('[data-chart]:not(.js-plotly-plot)')).toHaveCount(0);
      await bench.expectAccessible();
      expect(await page.evaluate(() => document.body.scrollWidth)).toBe(width);
      await bench.screenshot(`${colorScheme}-${name}`);
    };

    await check('welcome');
    for (const [done, operation] of operations.entries()) {
      await bench.menu(`example-${operation}`);
      await expect(bench.runs).toHaveCount(done + 1);
      await expect(bench.gridRow(0).first()).toHaveText(/./);
      await check(operation);
    }
    await bench.menu('recorded-adjacency');
    await expect(bench.runs).toHaveCount(operations.length + 4);
    for (const tab of ['data', 'timeline', 'advice', 'sweep', 'compare']) {
      await bench.menu(`show-${tab}`);
      await expect(page.locator('nav [aria-current=true]')).toHaveText(new RegExp(tab, 'i'));
      await check(tab);
    }
  });
