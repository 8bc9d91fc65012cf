// The rows that get documents out, of an index of the records that has just been opened.

const [WARM_UP_CALLS, CALLS, FALLBACK_SHARE] = [1500, 2000, 10];
const FACETS = ['brand', 'category'];
const typed = (query) => query.slice(0, -1);

/** `askWith` gives the call for an index. The queries that are timed are not those of the warm-up. */
const asking = (askWith) => async (input, time) => {
  const index = await input.open(await input.shop(), { readOnly: true });
  const ask = await askWith(index, input);
  const share = input.engine === 'fallback' ? FALLBACK_SHARE : 1;
  const askEach = async (queries) => {
    for (const [at, query] of queries.entries()) await ask(query, at);
  };
  await askEach(input.warmUp.slice(0, WARM_UP_CALLS / share));
  await time(CALLS / share, () => askEach(input.queries.slice(0, CALLS / share)));
  await index.close();
};

const searching = (options, change = (query) => query) =>
  asking((index) => (query) => index.search(change(query), options));

/** `items` gives their number. */
const once = (items, read) => async (input, time) => {
  const index = await input.open(await input.shop(), { readOnly: true });
  await time(items(input), () => read(index, input));
  await index.close();
};

export const READS = {
  search: { title: '`search`', also: ['release'], run: searching() },
  searchSync: { title: '`searchSync`', holdsLoop: true, run: asking((index) => (query) => index.searchSync(query)) },
  searchMany: {
    title: '`searchMany`, for each query',
    run: once(
      () => 500,
      (index, { queries }) => index.searchMany(queries.slice(0, 500)),
    ),
  },
  highlight: {
    title: '`search` with `highlight`, and a `snippet` of each hit',
    also: ['release'],
    run: asking((index, { library }) => async (query) => {
      for (const hit of (await index.search(query, { highlight: true })).hits) library.snippet(hit, 'text');
    }),
  },
  facets: { title: '`search` with facets of 500 and 38 values', also: ['release'], run: searching({ facets: FACETS }) },
  instantSearch: {
    title: 'An InstantSearch request with those facets',
    also: ['release'],
    run: asking(async (index, { importEntry }) => {
      const client = (await importEntry('instantsearch')).createSearchClient({ shop: index });
      const tags = { highlightPreTag: '__ais-highlight__', highlightPostTag: '__/ais-highlight__' };
      return (query) => client.search([{ indexName: 'shop', params: { query, facets: FACETS, ...tags } }]);
    }),
  },
  count: { title: '`search` with `count`', run: searching({ count: true }) },
  where: { title: '`search` with `where`', run: searching({ where: { price: { lt: 100 } } }) },
  ranges: {
    title: '`search` with ten ranges and `stats`',
    run: searching({
      stats: ['price'],
      facets: {
        price: {
          ranges: Object.fromEntries(
            Array.from({ length: 10 }, (_, at) => [at, { gte: at * 100, lt: at * 100 + 100 }]),
          ),
        },
      },
    }),
  },
  sort: { title: '`search` with `sort`', run: searching({ sort: { price: 'asc' } }) },
  distinct: { title: '`search` with `distinct`', run: searching({ distinct: 'brand' }) },
  prefix: { title: "`search` with `prefix` and `match: 'all'`", run: searching({ prefix: true, match: 'all' }, typed) },
  explain: { title: '`search` with `explain`', run: searching({ explain: true }) },
  groups: { title: '`search` with groups of three hits', run: searching({ distinct: { field: 'brand', limit: 3 } }) },
  histogram: {
    title: '`search` with a histogram of 100 buckets',
    run: searching({ facets: { price: { interval: 10 } } }),
  },
  similar: { title: '`similar`', run: asking((index) => (_, at) => index.similar((at * 104_729) % index.size)) },
  scope: {
    title: '`search` in a `scope`, of 500 in turn',
    run: asking((index) => (query, at) => index.scope({ brand: `brand${at % 500}` }).search(query)),
  },
  longQuery: {
    title: '`search` for 1,000 words, with `highlight`',
    run: once(
      () => 1,
      (index, { queries }) => index.search(queries.join(' ').split(/\W+/, 1000).join(' '), { highlight: true }),
    ),
  },
  suggest: { title: '`suggest`', run: asking((index) => (query) => index.suggest(typed(query))) },
  didYouMean: { title: '`didYouMean`', run: asking((index) => (query) => index.didYouMean(query)) },
  get: { title: '`get`', run: asking((index) => (_, at) => index.get((at * 104_729) % index.size)) },
  documents: {
    title: '`documents`, for each',
    run: once(
      ({ documents }) => documents.length,
      async (index) => {
        for await (const _document of index.documents());
      },
    ),
  },
  info: { title: '`info`', holdsLoop: true, run: asking((index) => () => index.info()) },
};
