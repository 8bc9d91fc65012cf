import { defineConfig } from 'vitest/config';
import { compiledSource } from '../support/compiled-source.mjs';

/** It changes the settings of the cluster, so it runs when all else has ended. */
const FAULTS = 'test/opensearch/faults.test.ts';

const project = (name, groupOrder, include, exclude = []) => ({
  test: {
    ...compiledSource,
    name,
    include,
    exclude,
    sequence: { groupOrder },
    testTimeout: 300_000,
    hookTimeout: 120_000,
    isolate: false,
  },
});

export default defineConfig({
  test: {
    globalSetup: 'test/opensearch/server.mjs',
    maxWorkers: 3,
    projects: [
      project('cluster', 0, ['test/contract/*.test.ts', 'test/opensearch/*.test.ts'], [FAULTS]),
      project('faults', 1, [FAULTS]),
    ],
  },
});
