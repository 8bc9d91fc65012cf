import { defineConfig } from 'vitest/config';

const ON_EACH_ENGINE = ['test/storage/*.test.ts', 'test/compat/*.test.ts'];
const ONCE = ['test/windows/*.test.ts', 'test/parity/*.test.ts', 'test/crash/{lock,kill}.test.ts'];

const project = (name, include, engine) => ({
  test: { name, include, env: { NUMEN_ENGINE: engine }, testTimeout: 120_000, isolate: false },
});

export default defineConfig({
  test: {
    projects: [
      project('native', [...ON_EACH_ENGINE, ...ONCE], 'native'),
      project('fallback', ON_EACH_ENGINE, 'fallback'),
    ],
  },
});
