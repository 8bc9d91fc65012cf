import { existsSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { addonPath } from './scripts/addon.mjs';
import { compiledSource } from './test/support/compiled-source.mjs';

const hasAddon = existsSync(process.env.NUMEN_ADDON ?? addonPath());
if (!hasAddon) console.warn('There is no native addon, so the tests run on the fallback alone.');

/** These choose their engines themselves, or use none, so they run once. */
const ONCE = [
  'units',
  'parity',
  'evaluation',
  'cli',
  'docs',
  'packaging',
  'crash',
  'grounding',
  'documents',
  'integrations',
].map((folder) => `test/${folder}/**/*.test.ts`);
const ON_EACH_ENGINE = ['api', 'search', 'contract', 'storage', 'compat'].map((folder) => `test/${folder}/*.test.ts`);
const TIMEOUT = process.env.NUMEN_LONG ? 3_600_000 : 120_000;

/** These tests start hundreds of processes that need no TLS, and each would first parse the extra certificates. */
const OFFLINE = { NODE_EXTRA_CA_CERTS: '' };

const project = (name, include, env) => ({
  test: { ...compiledSource, name, include, env: { ...OFFLINE, ...env }, testTimeout: TIMEOUT, isolate: false },
});

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      ...(hasAddon ? ['native', 'fallback'] : ['fallback']).map((engine) =>
        project(engine, ON_EACH_ENGINE, { NUMEN_ENGINE: engine }),
      ),
      project('both', ONCE, {}),
    ],
  },
});
