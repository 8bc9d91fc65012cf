import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadEmbedder } from '../../src/integrations/neural.js';
import { expectFailure } from '../support/index.js';
import { ROOT } from '../support/processes.js';

it('names the command that installs a missing runtime', () =>
  expectFailure(() => loadEmbedder({ model: 'any' }), 'DEPENDENCY_MISSING', 'npm install @huggingface/transformers'));

it('keeps the optional packages and the command line out of the main entry', () => {
  const required = [...readFileSync(`${ROOT}dist/index.cjs`, 'utf8').matchAll(/require\("(?!node:)(.*?)"\)/g)];
  expect(new Set(required.map(([, name]) => name.split('/')[0]))).toEqual(new Set(['crc-32', 'escape-html']));
});
