import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/{unit,gpu,soak}/**/*.test.js'],
    setupFiles: ['test/support/setup.js'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
