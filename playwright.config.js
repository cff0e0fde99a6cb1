import { defineConfig } from '@playwright/test';

// For the tests' own calls of the command line.
process.env.WARPBENCH_HOME = 'test-results/home';

export default defineConfig({
  projects: [
    { name: 'window', testDir: 'test/e2e' },
    { name: 'installed', testDir: 'test/installed', timeout: 600_000 },
  ],
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
});
