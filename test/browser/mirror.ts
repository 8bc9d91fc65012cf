// Repeats each search of the contract suite in Chromium, on an export of the index as it then stands.
import { parse, stringify } from 'devalue';
import { afterAll, expect } from 'vitest';
import { SearchIndex } from '../../src/api/search-index.js';
import { importIndex } from '../../src/index.js';
import { decodeCursor } from '../../src/query/cursor.js';
import { newPage } from './pages.js';

const page = await newPage();
const { search } = SearchIndex.prototype;
let [loaded, compared, turn] = ['', 0, Promise.resolve()];

async function searchInChromium(bytes, request) {
  const text = Buffer.from(bytes).toString('base64');
  const changed = text === loaded ? '' : text;
  loaded = text;
  const answer = await page.evaluate(
    async (base64, asked) => {
      if (base64)
        globalThis.index = await numen.importIndex(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
      return devalue.stringify(await index.search(...devalue.parse(asked)));
    },
    changed,
    request,
  );
  return parse(answer);
}

/** A function, such as a reranker, and a signal cannot be sent. */
const canBeSent = (options) => !options?.signal && !options?.rerank;

/** A cursor holds the weights as doubles, whose last bit differs with the `Math.pow` of each V8. */
function comparable(result) {
  if (result.cursor === undefined) return result;
  const cursor = decodeCursor(result.cursor);
  const weights = cursor.weights.map(([key, ...values]) => [key, ...values.map(Math.fround)]);
  return { ...result, cursor: { ...cursor, weights } };
}

SearchIndex.prototype.search = async function (query, options) {
  // An export is of the whole index.
  if (this.within) return search.call(this, query, options);
  const hasRemoved = this.info().segments.some(({ removed }) => removed > 0);
  const [result, bytes] = await Promise.all([search.call(this, query, options), this.export()]);
  if (!canBeSent(options)) return result;
  const mirrored = turn.then(() => searchInChromium(bytes, stringify([query, options])));
  turn = mirrored.catch(() => undefined);
  // Removed documents count in the scores here, and an export leaves them out.
  await using copy = hasRemoved ? await importIndex(bytes) : undefined;
  expect(comparable(await mirrored)).toEqual(comparable(copy ? await search.call(copy, query, options) : result));
  compared++;
  return result;
};

afterAll(async () => {
  SearchIndex.prototype.search = search;
  await page.browserContext().close();
  expect(compared).toBeGreaterThan(0);
  console.log(`${compared} searches gave the same result in Chromium`);
});
