import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,gpu,soak}/**/*.test.js'],
    globalSetup: ['test/support/temporary-root.js'],
    setupFiles: ['test/support/setup.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
