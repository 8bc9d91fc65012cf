// What each way to compose, steer or page a search costs, over the plain search that it stands in for.
import { seconds, sum } from '../timing.mjs';

const PAGE = 10;
/** The walk goes on to half as deep again, so that its mean around the deep page holds the reading ahead too. */
const DEEP_PAGE = 1000;
const DEEP_QUERIES = 12;

const mean = (values) => sum(values) / values.length;
const wordsOf = (query) => query.split(/\s+/);
const plain = (index, query) => index.search(query);
const allWords = (index, query) => index.search(query, { match: 'all' });

/** `ask` and `base` take an index, a query and the number of the call. `most` is the floor, as a multiple of `base`. */
export const FEATURES = {
  anyTree: {
    title: 'A tree, `any` of the words',
    most: 2,
    base: plain,
    ask: (index, query) => index.search({ any: wordsOf(query) }),
  },
  allTree: {
    title: "A tree, `all` of the words, over `match: 'all'`",
    most: 2,
    base: allWords,
    ask: (index, query) => index.search({ all: wordsOf(query) }),
  },
  mixedTree: {
    title: 'A tree of the first word, `any` of the others, and `not` one more',
    most: 2,
    base: plain,
    ask(index, query) {
      const [first, ...rest] = wordsOf(query);
      return index.search({ all: [first], any: rest.length > 0 ? rest : undefined, not: ['obsolete'] });
    },
  },
  box: {
    title: '`brand:` and brackets under `syntax`, over the same `where`',
    most: 2,
    base: (index, query, call) => index.search(query, { where: { brand: `brand${call % 199}` } }),
    ask: (index, query, call) =>
      index.search(`brand:brand${call % 199} (${wordsOf(query).join(' OR ')})`, { syntax: true }),
  },
  pin: {
    title: '`pin` of three ids',
    most: 2,
    base: plain,
    ask: (index, query, call) => index.search(query, { pin: [call, 7 * call + 1, index.size - 1 - call] }),
  },
  preferFew: {
    title: '`prefer` one brand of 199',
    most: 2,
    base: plain,
    ask: (index, query, call) =>
      index.search(query, { prefer: [{ where: { brand: `brand${call % 199}` }, weight: 1 }] }),
  },
  preferHalf: {
    title: '`prefer` half of the documents',
    most: 2,
    base: plain,
    ask: (index, query) => index.search(query, { prefer: [{ where: { price: { lt: 500 } }, weight: 1 }] }),
  },
  most: {
    title: "`match: 'most'`",
    most: 2,
    base: plain,
    ask: (index, query) => index.search(query, { match: 'most' }),
  },
};

export const ORDERS = {
  byScore: ['by score', undefined],
  byPrice: ['by price', { price: 'asc' }],
  byDate: ['newest first', { date: 'desc' }],
};

/** Each side has a reader of its own, so that neither finds its words looked up already, and they take turns to go first. */
export async function timeFeature({ base, ask }, open, warmUp, queries) {
  const sides = [];
  for (const run of [base, ask]) sides.push({ run, index: await open(), times: [] });
  for (const [call, query] of [...warmUp, ...queries].entries())
    for (const { run, index, times } of call % 2 ? sides : sides.toReversed())
      times.push(await seconds(() => run(index, query, call)));
  for (const { index } of sides) await index.close();
  const [baseMs, askMs] = sides.map(({ times }) => 1000 * mean(times.slice(warmUp.length)));
  return { baseMs, askMs };
}

/** The deep page is timed within a walk, and again by a reader that has served only the first page, as after a write. */
export async function timePaging(sort, open, queries) {
  const [walker, other] = [await open(), await open()];
  const [first, walked, alone] = [[], [], []];
  for (const query of queries) {
    const options = { sort, limit: PAGE, cursor: true };
    if ((await walker.search(query, { limit: 0, count: true })).total < 2 * DEEP_PAGE * PAGE) continue;
    const times = [];
    const cursors = [undefined];
    while (times.length < 1.5 * DEEP_PAGE)
      times.push(
        await seconds(async () =>
          cursors.push((await walker.search(query, { ...options, after: cursors.at(-1) })).cursor),
        ),
      );
    walked.push(mean(times.slice(DEEP_PAGE / 2)));
    first.push(await seconds(() => other.search(query, options)));
    alone.push(await seconds(() => other.search(query, { ...options, after: cursors[DEEP_PAGE - 1] })));
    if (first.length > DEEP_QUERIES) break;
  }
  for (const index of [walker, other]) await index.close();
  // The first query also reads the columns.
  const [firstMs, walkedMs, aloneMs] = [first, walked, alone].map((times) => 1000 * mean(times.slice(1)));
  return { firstMs, walkedMs, aloneMs };
}
