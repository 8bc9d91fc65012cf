import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { loadWordVectors } from '../../src/integrations/neural.js';
import { expectFailure, temporaryFolder } from '../support/index.js';

const GLOVE = 'the 1 0\ncat 0 3\nParis 6 6\n. . . 9 9\n';

function load(content, options) {
  const path = join(temporaryFolder(), 'vectors.txt');
  writeFileSync(path, content);
  return loadWordVectors(path, options);
}

const embed = async (embedder, text) => [...(await embedder.embed([text], { as: 'document' }))[0]];

it.each([GLOVE, `4 2\n${GLOVE.replaceAll('\n', ' \n')}`, `\ufeff${GLOVE.replaceAll('\n', '\r\n')}\r\n`])(
  'takes the mean of the known words of %j',
  async (content) => {
    const embedder = await load(content);
    expect(await embed(embedder, 'The CAT, the dog; Paris!')).toEqual([2, 2.25]);
    expect(await embed(embedder, 'unknown')).toEqual([0, 0]);
  },
);

it('weighs words by their rarity, and has another id for other weights', async () => {
  const weighted = await load(GLOVE, { weighting: 'tfidf', documents: ['the cat cat', 'the', 'the the'] });
  const rare = Math.log(4 / 2) + 1;
  expect(await embed(weighted, 'the cat')).toEqual([
    expect.closeTo(1 / (1 + rare)),
    expect.closeTo((3 * rare) / (1 + rare)),
  ]);
  const others = [
    await load(GLOVE),
    await load(`${GLOVE}dog 1 1`),
    await load(GLOVE, { weighting: 'tfidf', documents: ['cat'] }),
  ];
  expect(new Set([weighted, ...others].map(({ id }) => id)).size).toBe(4);
});

it.each([
  ['a 1 2\n\nb 1\n', /vectors\.txt:3: "b" has 1 values, not 2/],
  ['a 1 2\nb 1 2 3\n', /vectors\.txt:2: "b" has 3 values, not 2/],
  ['a 1 2\nb 1 NaN\n', /vectors\.txt:2: value 2 of "b" is "NaN"/],
  ['3 2\na 1 2\n', /promises 3 words, and it ends after 1/],
  ['', /holds no word vectors/],
])('names what is wrong with %j', (content, message) =>
  expectFailure(() => load(content), 'INVALID_DOCUMENT', message),
);

it('needs documents for TF-IDF', () =>
  expectFailure(() => load(GLOVE, { weighting: 'tfidf' }), 'INVALID_OPTION', /list of texts/));
