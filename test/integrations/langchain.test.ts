import { SemanticSimilarityExampleSelector } from '@langchain/core/example_selectors';
import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnablePassthrough, RunnableSequence } from '@langchain/core/runnables';
import { FakeChatModel } from '@langchain/core/utils/testing';
import { expect, it, onTestFinished } from 'vitest';
import { NumenRetriever, NumenVectorStore } from '../../src/integrations/langchain.js';
import { topicEmbedder } from '../support/embedder.js';
import { expectFailure, indexOf, temporaryFolder } from '../support/index.js';

const { vectorOf } = topicEmbedder();
const embeddings = {
  model: 'topics',
  embedQuery: async (text) => [...vectorOf(text)],
  embedDocuments: async (texts) => texts.map((text) => [...vectorOf(text)]),
};
const contentsOf = (documents) => documents.map(({ pageContent }) => pageContent);

it('feeds a chain from the retriever', async () => {
  const index = await indexOf([
    { id: 1, text: 'Descale the kettle monthly.', page: 4 },
    { id: 2, text: 'Oil the chain weekly.' },
  ]);
  const retriever = new NumenRetriever({ index, search: { limit: 1 } });
  expect(await retriever.invoke('kettel')).toMatchObject([
    { id: '1', pageContent: 'Descale the kettle monthly.', metadata: { page: 4 } },
  ]);
  const chain = RunnableSequence.from([
    { context: retriever.pipe((documents) => contentsOf(documents).join('\n')), question: new RunnablePassthrough() },
    ChatPromptTemplate.fromTemplate('{question} Use: {context}'),
    // This model repeats its prompt, which shows what reached it.
    new FakeChatModel({}),
    new StringOutputParser(),
  ]);
  expect(await chain.invoke('When to descale?')).toBe('When to descale? Use: Descale the kettle monthly.');
});

it('stores, filters, deletes and reopens as a vector store', async () => {
  const options = { path: temporaryFolder(), filterable: { year: 'number' } };
  const store = await NumenVectorStore.fromTexts(
    ['automobile', 'kitten', 'engine cat'],
    [{ year: 1 }, { year: 2 }, { year: 3 }],
    embeddings,
    options,
  );
  expect(await store.addVectors([[0, 0, 0, 1]], [{ pageContent: 'given', metadata: {} }], { ids: ['mine'] })).toEqual([
    'mine',
  ]);
  expect(contentsOf(await store.asRetriever({ k: 1, filter: { or: [{ year: { gt: 1 } }] } }).invoke('car'))).toEqual([
    'engine cat',
  ]);
  expect(await store.similaritySearchVectorWithScore([0, 0, 0, 2], 1)).toMatchObject([[{ id: 'mine' }, 1]]);
  await expectFailure(() => store.delete({}), 'INVALID_OPTION');
  await store.delete({ filter: { year: 1 } });
  await store.delete({ ids: ['mine'] });
  await store.close();
  const again = new NumenVectorStore(embeddings, { ...options, mode: 'hybrid' });
  expect(contentsOf(await again.similaritySearch('car'))).toEqual(['engine cat', 'kitten']);
  await again.close();
  await expectFailure(
    () => new NumenVectorStore(embeddings, { ...options, embedderId: 'other' }).similaritySearch('a'),
    'INDEX_MISMATCH',
  );
});

async function storeOfYears() {
  const years = [{ year: 1 }, { year: 2 }, {}];
  const store = await NumenVectorStore.fromTexts(['car', 'cat', 'engine'], years, embeddings, {
    filterable: { year: 'number' },
  });
  onTestFinished(() => store.close());
  return { store, left: async () => contentsOf(await store.similaritySearch('car', 9)).sort() };
}

it.each([
  {},
  { and: [] },
  { and: [{}, { and: [] }] },
  { or: [{ year: 1 }, {}] },
  { not: { or: [] } },
  { not: { not: {} } },
  { not: { year: { in: [] } } },
  { not: { year: { in: [], gt: 0 } } },
  { not: { year: 1, or: [] } },
  { not: { year: { gt: 1, lte: 1 } } },
  { not: { year: { gte: 2, lte: 1 } } },
  { or: [{ year: null }, { not: { year: null } }] },
  { or: [{ year: { in: [1, null] } }, { or: [{ not: { year: { in: [1, null] } } }] }] },
  { not: { year: 1, not: { year: 1 } } },
])('refuses to delete by %j, which any document passes', async (filter) => {
  const { store, left } = await storeOfYears();
  expect(await store.similaritySearch('car', 9, filter)).toHaveLength(3);
  await expectFailure(() => store.delete({ filter }), 'INVALID_OPTION', /any document would pass/);
  expect(await left()).toEqual(['car', 'cat', 'engine']);
});

it.each([
  [{ or: [] }, ['car', 'cat', 'engine']],
  [{ not: {} }, ['car', 'cat', 'engine']],
  [{ and: [{}, { year: 1 }] }, ['cat', 'engine']],
  [{ not: { year: { gte: 1, lte: 1 } } }, ['car']],
  [{ or: [{ year: 1 }, { not: { year: 2 } }] }, ['cat']],
  [{ not: { year: 7 } }, []],
])('deletes by %j, which depends on the document or passes none', async (filter, expected) => {
  const { store, left } = await storeOfYears();
  await store.delete({ filter });
  expect(await left()).toEqual(expected);
});

it("serves LangChain's example selector, and still refuses a misspelt option", async () => {
  const examples = [
    { input: 'automobile', output: 'drive' },
    { input: 'kitten', output: 'feed' },
  ];
  const options = { k: 1, inputKeys: ['input'], exampleKeys: ['output'], filter: undefined, mode: 'hybrid' };
  const selector = await SemanticSimilarityExampleSelector.fromExamples(
    examples,
    embeddings,
    NumenVectorStore,
    options,
  );
  expect(await selector.selectExamples({ input: 'car' })).toEqual([{ output: 'drive' }]);
  await expectFailure(() => NumenVectorStore.fromTexts([], [], embeddings, { pth: 'a' }), 'INVALID_OPTION', /pth/);
});

it("gives unlike documents under the search type 'mmr'", async () => {
  const texts = ['car', 'automobile', 'engine cat', 'tea', 'engine kettle'];
  const store = await NumenVectorStore.fromTexts(
    texts,
    texts.map((_, year) => ({ year })),
    embeddings,
    { filterable: { year: 'number' } },
  );
  const retrieve = async (searchKwargs, filter) =>
    contentsOf(await store.asRetriever({ searchType: 'mmr', k: 2, searchKwargs, filter }).invoke('car'));
  expect(await retrieve({ lambda: 1 })).toEqual(['car', 'automobile']);
  expect(await retrieve({ lambda: 0.3 })).toEqual(['car', 'tea']);
  expect(await retrieve({ lambda: 0.3, fetchK: 3 })).toEqual(['car', 'engine cat']);
  expect(await retrieve({ lambda: 0.3 }, { year: { gt: 3 } })).toEqual(['engine kettle']);
});

it('puts the headings above a passage', async () => {
  const index = await indexOf([{ id: 1, headings: ['Kettle', 'Care'], text: 'Descale it monthly.' }]);
  expect(contentsOf(await new NumenRetriever({ index }).invoke('descale'))).toEqual([
    'Kettle > Care\n\nDescale it monthly.',
  ]);
});

it("takes one of this package's embedders in place of embeddings", async () => {
  const store = await NumenVectorStore.fromTexts(['kitten', 'engine'], {}, topicEmbedder());
  expect(contentsOf(await store.similaritySearch('car', 1))).toEqual(['engine']);
  expect(await store.embeddings.embedQuery('cat')).toEqual([...vectorOf('cat')]);
});
