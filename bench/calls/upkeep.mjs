// The rows that work on a whole index, and those of the calls that need none.
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { RECORD_OPTIONS } from './inputs.mjs';

/** About as many small commits as a log holds. */
const LOGGED = 1000;
const [DIMENSION, MOST_VECTORS, MOST_TEXTS] = [384, 20_000, 2000];

/** `prepare` is not timed, and what it gives goes to `action`. */
const onCopy = (action, prepare) => async (input, time) => {
  const path = await input.shopCopy();
  const index = await input.open(path);
  const prepared = await prepare?.(index, input, path);
  await time(1, () => action(index, input, prepared));
  await index.close({ commit: false });
};

async function fillLog(index, { records }, path) {
  for (const record of records.slice(0, LOGGED)) await index.add(record).then(() => index.commit());
  return path;
}

async function openAndSearch(input, path) {
  const reader = await input.open(path, { readOnly: true });
  await reader.search(input.queries[0]);
  await reader.close();
}

export const UPKEEP = {
  open: {
    title: '`openIndex`, and a first search',
    run: async (input, time) => {
      const path = await input.shop();
      await time(1, () => openAndSearch(input, path));
    },
  },
  openLog: {
    title: 'The same, with 1,000 commits in the log',
    run: onCopy((_, input, path) => openAndSearch(input, path), fillLog),
  },
  refresh: {
    title: 'A small commit, a `refresh` and a search',
    async run(input, time) {
      const path = await input.shopCopy();
      const [index, reader] = [await input.open(path), await input.open(path, { readOnly: true })];
      const records = input.records.slice(0, 200);
      await time(records.length, async () => {
        for (const record of records) {
          await index.add(record).then(() => index.commit());
          await reader.refresh().then(() => reader.search(record.title));
        }
      });
      await Promise.all([reader.close(), index.close()]);
    },
  },
  compact: {
    title: '`compact`, after a tenth is removed',
    run: onCopy(
      (index) => index.compact(),
      (index) => index.remove({ where: { price: { lt: 100 } } }),
    ),
  },
  check: { title: '`check`', run: onCopy((index) => index.check()) },
  backup: {
    title: '`backup`',
    run: onCopy(
      (index, _, path) => index.backup(path),
      (_, input) => input.fresh('backup'),
    ),
  },
  export: { title: '`export`', run: onCopy((index) => index.export()) },
  import: {
    title: '`importIndex`',
    run: onCopy(
      (_, { library, engine }, bytes) => library.importIndex(bytes, { engine }).then((copy) => copy.close()),
      (index) => index.export(),
    ),
  },
  alterValues: {
    title: '`alter`, for a new filterable field',
    run: onCopy((index) => index.alter({ filterable: { ...RECORD_OPTIONS.filterable, title: 'keyword' } })),
  },
  alterFields: {
    title: '`alter`, for a new searched field',
    run: onCopy((index) => index.alter({ fields: [...RECORD_OPTIONS.fields, 'brand'] })),
  },
  upgrade: {
    title: '`upgrade` of an index of release 0.2',
    needsRelease: true,
    async run(input, time) {
      const index = await input.open(await input.shopCopy(await input.oldShop()));
      await time(1, () => index.upgrade());
      await index.close();
    },
  },
};

/** `action` gets an index that holds the vectors only if `isFilled`. */
const onVectors =
  (items, action, isFilled = true) =>
  async ({ library, engine, documents }, time) => {
    const random = xoroshiro128plus(1);
    const vectors = documents.slice(0, MOST_VECTORS).map(({ id }) => ({
      id,
      vector: Float32Array.from({ length: DIMENSION }, () => uniformFloat64(random) - 0.5),
    }));
    const index = library.createVectorIndex({ dimension: DIMENSION, engine });
    if (isFilled) await index.add(vectors);
    const chosen = vectors.slice(0, items);
    await time(chosen.length, () => action(index, chosen));
    await index.close();
  };

const onTexts = (callWith) => async (input, time) => {
  const call = await callWith(input);
  const texts = input.documents.slice(-MOST_TEXTS).map(({ text }) => text);
  await time(texts.length, () => texts.map(call));
};

/** All the texts as one page. */
const onPage =
  (entry, name, sectionOf) =>
  async ({ documents, importEntry }, time) => {
    const split = (await importEntry(entry))[name];
    const sections = documents.slice(-MOST_TEXTS).map(sectionOf);
    await time(sections.length, () => split(sections.join('\n\n')));
  };

export const OTHERS = {
  vectorAdd: {
    title: '`add` of up to 20,000 vectors of 384 values, for each',
    run: onVectors(MOST_VECTORS, (index, vectors) => index.add(vectors), false),
  },
  vectorSearch: {
    title: 'An exact `search` of those',
    run: onVectors(50, async (index, vectors) => {
      for (const { vector } of vectors) await index.search(vector);
    }),
  },
  vectorSearchMany: {
    title: 'Their `searchMany`, for each query',
    run: onVectors(100, (index, vectors) => index.searchMany(vectors.map(({ vector }) => vector))),
  },
  encoder: {
    title: "An encoder's `sparse`, for each text",
    holdsLoop: true,
    run: onTexts(({ library, engine }) => {
      const encoder = library.createEncoder({ engine });
      return (text) => encoder.sparse(text);
    }),
  },
  grounding: {
    title: '`checkGrounding`, for each text',
    holdsLoop: true,
    run: onTexts(
      ({ library }) =>
        (text) =>
          library.checkGrounding(text.slice(0, 100), [text]),
    ),
  },
  passages: {
    title: '`splitPassages`, for each text',
    holdsLoop: true,
    run: onPage('index', 'splitPassages', ({ text }) => text),
  },
  markdown: {
    title: '`splitMarkdown`, for each section',
    holdsLoop: true,
    run: onPage('documents', 'splitMarkdown', ({ id, text }) => `## ${id}\n\n${text}`),
  },
  html: {
    title: '`splitHtml`, for each section',
    holdsLoop: true,
    run: onPage('documents', 'splitHtml', ({ id, text }) => `<h2>${id}</h2><p>${text.replaceAll('<', '&lt;')}</p>`),
  },
};
