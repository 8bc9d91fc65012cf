import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/install/*.test.ts'],
    globalSetup: 'test/install/pack.mjs',
    maxWorkers: '100%',
    testTimeout: 600_000,
  },
});
