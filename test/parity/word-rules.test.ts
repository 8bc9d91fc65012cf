import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hasAddon } from '../support/engines.js';
import { seeded } from '../support/index.js';
import { oldIndexOf } from '../support/old-index.js';

const PIECES = [
  ...["n't", 'N’T', 'Ca', 'é'.repeat(19), '512', 'gb'],
  ..."ntaI7'-.+ łıİǆǽᾳиمیال\u200c\u0301\u0306\u0307\u0323\u0344\u0345\u064e",
];

const SIGNS = [..."aB1207--..//++#?!:=<>|~$@_' ½？\u00ad字é", '3.5', '1/2', '--', 'http://', 'x'.repeat(50)];

const textsOf = (pieces) =>
  fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 9 }), seeded(20_000)).map((list) => list.join(''));

async function segmentOf(texts, engine, analyser) {
  const documents = texts.map((text, id) => ({ id, text }));
  const folder = await oldIndexOf(documents, { engine, store: false }, analyser);
  const name = readdirSync(folder).find((file) => file.endsWith('.segment'));
  return readFileSync(join(folder, name));
}

it.runIf(hasAddon).each([2, 3])('applies the rules of analyser %i alike on both engines', async (analyser) => {
  const texts = [...textsOf(PIECES), ...textsOf(SIGNS)];
  const expected = await segmentOf(texts, 'fallback', analyser);
  expect(expected.equals(await segmentOf(texts, 'native', analyser))).toBe(true);
});
