import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { include: ['test/neural/*.test.ts'], testTimeout: 300_000 } });
