import { defineConfig } from 'vitest/config';
import { compiledSource } from '../support/compiled-source.mjs';

const project = (name, include, setupFiles = []) => ({
  test: { ...compiledSource, name, include, setupFiles, testTimeout: 300_000, expect: { poll: { timeout: 15_000 } } },
});

export default defineConfig({
  test: {
    globalSetup: 'test/browser/setup.mjs',
    maxWorkers: 2,
    projects: [
      project('pages', ['test/browser/*.test.ts']),
      project('mirror', ['test/contract/*.test.ts'], ['test/browser/mirror.ts']),
    ],
  },
});
