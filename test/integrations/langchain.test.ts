import { StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnablePassthrough, RunnableSequence } from '@langchain/core/runnables';
import { FakeChatModel } from '@langchain/core/utils/testing';
import { expect, it } from 'vitest';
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
