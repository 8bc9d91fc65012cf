import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/contract/*.test.ts', 'test/opensearch/*.test.ts'],
    globalSetup: 'test/opensearch/server.mjs',
    testTimeout: 300_000,
    hookTimeout: 120_000,
    // Some tests change the settings of the cluster.
    fileParallelism: false,
  },
});
