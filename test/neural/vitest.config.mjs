import { createRequire } from 'node:module';
import { defineConfig } from 'vitest/config';

// The sources import the runtime from the root, which does not have it.
const RUNTIME = '@huggingface/transformers';
const alias = { [RUNTIME]: createRequire(import.meta.url).resolve(RUNTIME) };

export default defineConfig({
  test: { include: ['test/neural/*.test.ts'], testTimeout: 300_000, fileParallelism: false, alias },
});
