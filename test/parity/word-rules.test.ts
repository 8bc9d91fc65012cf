import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { hasAddon } from '../support/engines.js';
import { seeded, temporaryFolder } from '../support/index.js';

const PIECES = [
  ...["n't", 'N’T', 'Ca', 'é'.repeat(19), '512', 'gb'],
  ..."ntaI7'-.+ łıİǆǽᾳиمیال\u200c\u0301\u0306\u0307\u0323\u0344\u0345\u064e",
];

async function segmentOf(documents, engine) {
  const folder = temporaryFolder();
  const index = await openIndex(folder, { engine, store: false });
  await index.add(documents);
  await index.close();
  const name = readdirSync(folder).find((file) => file.endsWith('.segment'));
  return readFileSync(join(folder, name));
}

it.runIf(hasAddon)('applies the rules of analyser 2 alike on both engines', async () => {
  const texts = fc.sample(fc.array(fc.constantFrom(...PIECES), { maxLength: 9 }), seeded(20_000));
  const documents = texts.map((pieces, id) => ({ id, text: pieces.join('') }));
  const expected = await segmentOf(documents, 'fallback');
  expect(expected.equals(await segmentOf(documents, 'native'))).toBe(true);
});
