// A retriever and a vector store for LangChain, through the optional @langchain/core.
// scripts/bundle.mjs decides how each build loads it, and lists the classes that are imported here.
import { randomUUID } from 'node:crypto';
import { Document, type DocumentInterface } from '@langchain/core/documents';
import type { EmbeddingsInterface } from '@langchain/core/embeddings';
import { BaseRetriever, type BaseRetrieverInput } from '@langchain/core/retrievers';
import { type MaxMarginalRelevanceSearchOptions, VectorStore } from '@langchain/core/vectorstores';
import { checkInteger, checkNumber, checkOptions, wrongOption } from '../api/options/checks.js';
import { checkSettings } from '../api/options/index-settings.js';
import { invalidOption } from '../errors.js';
import {
  type AsyncIndex,
  createIndex,
  type Embedder,
  type Hit,
  type IndexOptions,
  type OpenOptions,
  openIndex,
  type SearchIndex,
  type SearchOptions,
  type Where,
} from '../index.js';
import { chooseDiverse, denseCosines } from '../query/collect/diversity.js';
import { passesEverything } from '../query/parse/vacuous-filter.js';
import { parseWhere } from '../query/parse/where.js';
import { runPaced } from '../scheduling/pacing.js';
import { visitPath } from '../schema/paths.js';
import { isRecord } from '../schema/values.js';

/** Options of `NumenRetriever`. */
export interface NumenRetrieverInput<Doc extends object> extends BaseRetrieverInput {
  /** Any index that stores its documents. */
  index: Pick<AsyncIndex<Doc, unknown>, 'search'>;
  /** The field that becomes `pageContent`, below any `headings`. `'text'` by default. The whole document, less that, becomes `metadata`. */
  contentField?: string;
  /** Such as `limit`, `where`, `mode` and `rerank`. */
  search?: SearchOptions<Doc>;
}

/** A language model sees only the content, and a passage may make no sense without its headings. */
function headingLine({ headings }: Record<string, unknown>, [text]: readonly unknown[]): string[] {
  if (!Array.isArray(headings) || headings.some((heading) => typeof heading !== 'string')) return [];
  const above = headings.filter((heading) => heading !== text);
  return above.length > 0 ? [`${above.join(' > ')}\n`] : [];
}

/** Retrieves from any index, by its own search. It needs no embeddings. */
export class NumenRetriever<Doc extends object = Record<string, unknown>> extends BaseRetriever {
  /** Its name in LangChain's traces. */
  override lc_namespace = ['numen-search', 'retrievers'];
  readonly #input: NumenRetrieverInput<Doc>;

  constructor(input: NumenRetrieverInput<Doc>) {
    if (typeof input?.index?.search !== 'function') throw wrongOption('index', 'an index', input?.index);
    const { callbacks, tags, metadata, verbose } = input;
    super({ callbacks, tags, metadata, verbose });
    this.#input = input;
  }

  /** What `invoke` calls. */
  override async _getRelevantDocuments(query: string): Promise<Document[]> {
    const { index, contentField = 'text', search } = this.#input;
    // A blank query would list the index, and nothing is relevant to it.
    const { hits } = query.trim() === '' ? { hits: [] } : await index.search(query, search);
    return hits.map(({ id, document }) => {
      const texts: unknown[] = [];
      visitPath(document, contentField, (value) => texts.push(value));
      if (texts.length === 0)
        throw invalidOption(`The document ${id} has no stored "${contentField}". Store it, or set contentField`);
      const { [contentField]: _content, ...metadata } = document as Record<string, unknown>;
      return new Document({
        id: String(id),
        pageContent: [...headingLine(metadata, texts), ...texts].join('\n'),
        metadata,
      });
    });
  }
}

/** Options of `NumenVectorStore`. */
export interface NumenVectorStoreOptions
  extends Pick<OpenOptions, 'readOnly' | 'lockTimeout' | 'autoRefresh'>,
    Pick<IndexOptions, 'filterable' | 'approximate'> {
  /** A folder, where each write is committed. Without it, the store is in memory. */
  path?: string | URL;
  /** Names the embeddings, so that the folder is never opened with others. By default, their `model` or their class. */
  embedderId?: string;
  /** How a search by text ranks. `'semantic'` by default. */
  mode?: SearchOptions['mode'];
}

type Stored = { id: string; pageContent: string; metadata: Record<string, unknown> };

/** Filters and `filterable` name keys of `metadata`. */
function inMetadata<Value>(given: Value): Value {
  if (Array.isArray(given)) return given.map(inMetadata) as Value;
  if (!isRecord(given)) return given;
  const entries = Object.entries(given).map(([key, value]) =>
    ['and', 'or', 'not'].includes(key) ? [key, inMetadata(value)] : [`metadata.${key}`, value],
  );
  return Object.fromEntries(entries);
}

/** LangChain's example selector hands its own options on to the store that it makes. */
const SELECTOR_OPTIONS = ['k', 'filter', 'exampleKeys', 'inputKeys'];

function withoutSelectorOptions(options: NumenVectorStoreOptions | undefined): NumenVectorStoreOptions | undefined {
  if (!isRecord(options)) return options;
  return Object.fromEntries(Object.entries(options).filter(([name]) => !SELECTOR_OPTIONS.includes(name)));
}

const isEmbedder = (given: EmbeddingsInterface | Embedder): given is Embedder =>
  typeof (given as Embedder)?.embed === 'function' && !('embedQuery' in given);

function embeddingsOf(embedder: Embedder): EmbeddingsInterface {
  const embed = async (texts: string[], as: 'document' | 'query'): Promise<number[][]> =>
    (await embedder.embed(texts, { as })).map((vector) => Array.from(vector));
  return {
    embedDocuments: (texts) => embed(texts, 'document'),
    embedQuery: async (text) => (await embed([text], 'query'))[0],
  };
}

async function embedderOf(embeddings: EmbeddingsInterface | Embedder, id: string | undefined): Promise<Embedder> {
  if (isEmbedder(embeddings))
    return id === undefined
      ? embeddings
      : { id, dimension: embeddings.dimension, embed: (...given) => embeddings.embed(...given) };
  const { model } = embeddings as { model?: unknown };
  return {
    id: id ?? (typeof model === 'string' ? model : embeddings.constructor.name),
    dimension: (await embeddings.embedQuery('dimension')).length,
    embed: (texts, { as }) =>
      as === 'query' ? Promise.all(texts.map((text) => embeddings.embedQuery(text))) : embeddings.embedDocuments(texts),
  };
}

/** A LangChain vector store, with hybrid search, filters on metadata, and deletion. Scores are higher for better hits. */
export class NumenVectorStore extends VectorStore {
  /** A filter is a `where` on keys of the metadata. */
  declare FilterType: Where;
  readonly #options: NumenVectorStoreOptions;
  readonly #model: EmbeddingsInterface | Embedder;
  #opening: Promise<SearchIndex> | undefined;

  constructor(embeddings: EmbeddingsInterface | Embedder, options: NumenVectorStoreOptions = {}) {
    super(isEmbedder(embeddings) ? embeddingsOf(embeddings) : embeddings, {});
    this.#model = embeddings;
    checkOptions(
      options,
      ['path', 'embedderId', 'mode', 'filterable', 'approximate', 'readOnly', 'lockTimeout', 'autoRefresh'],
      'NumenVectorStore',
    );
    this.#options = options;
  }

  /** A new store that holds these documents. */
  static override async fromDocuments(
    documents: DocumentInterface[],
    embeddings: EmbeddingsInterface | Embedder,
    options?: NumenVectorStoreOptions,
  ): Promise<NumenVectorStore> {
    const store = new NumenVectorStore(embeddings, withoutSelectorOptions(options));
    await store.addDocuments(documents);
    return store;
  }

  /** A new store that holds these texts, with the metadata of each or of all. */
  static override fromTexts(
    texts: string[],
    metadatas: object[] | object,
    embeddings: EmbeddingsInterface | Embedder,
    options?: NumenVectorStoreOptions,
  ): Promise<NumenVectorStore> {
    const documents = texts.map(
      (pageContent, at) =>
        new Document({ pageContent, metadata: Array.isArray(metadatas) ? metadatas[at] : metadatas }),
    );
    return NumenVectorStore.fromDocuments(documents, embeddings, options);
  }

  /** Its name in LangChain's traces. */
  override _vectorstoreType(): string {
    return 'numen';
  }

  /** Resolves to the ids: those given, or the documents' own, or new ones. A known id is replaced. */
  override addDocuments(documents: DocumentInterface[], options?: { ids?: string[] }): Promise<string[]> {
    return this.#add(documents, options?.ids, undefined);
  }

  /** Adds documents whose vectors are known, and resolves to their ids. */
  override addVectors(
    vectors: number[][],
    documents: DocumentInterface[],
    options?: { ids?: string[] },
  ): Promise<string[]> {
    return this.#add(documents, options?.ids, vectors);
  }

  /** Takes ids or a filter. It throws with neither, and for a filter such as `{}` that any document would pass. */
  override async delete(which?: { ids?: string[]; filter?: Where }): Promise<void> {
    const { ids, filter } = checkOptions(which, ['ids', 'filter'], 'delete') as NonNullable<typeof which>;
    if ((ids === undefined) === (filter === undefined)) throw invalidOption('delete takes either ids or filter');
    const index = await this.#index();
    const where = inMetadata(filter as Where);
    const { filterable } = index.info().options;
    if (filter !== undefined && passesEverything(parseWhere(where, checkSettings({ filterable }))))
      throw invalidOption('delete refuses a filter that any document would pass, since it would empty the store');
    await index.remove(ids ?? { where });
    await index.commit();
  }

  /** The `k` documents nearest to a vector, each with its cosine. */
  override similaritySearchVectorWithScore(vector: number[], k: number, filter?: Where): Promise<[Document, number][]> {
    return this.#search('', { mode: 'semantic', vector, limit: k, where: filter });
  }

  /** As `similaritySearch`, each with its score. Higher is better. */
  override similaritySearchWithScore(query: string, k = 4, filter?: Where): Promise<[Document, number][]> {
    return this.#search(query, { mode: this.#options.mode ?? 'semantic', limit: k, where: filter });
  }

  /** The best `k` documents for a text, by the store's `mode`. */
  override async similaritySearch(query: string, k = 4, filter?: Where): Promise<Document[]> {
    return (await this.similaritySearchWithScore(query, k, filter)).map(([document]) => document);
  }

  /** `k` of the best `fetchK` documents, each unlike those before it. At a `lambda` of 1, only relevance counts. */
  override async maxMarginalRelevanceSearch(
    query: string,
    { k, fetchK = 20, lambda = 0.5, filter }: MaxMarginalRelevanceSearchOptions<Where>,
  ): Promise<Document[]> {
    const diversity = 1 - checkNumber(lambda, 'lambda', 0, 1);
    const best = await this.similaritySearchWithScore(query, Math.max(checkInteger(k, 'k', 0), fetchK), filter);
    const index = await this.#index();
    const unit = (this.#options.mode ?? 'semantic') === 'semantic' ? 1 : best[0]?.[1] || 1;
    const items: { document: Document; vector: Float32Array; relevance: number }[] = [];
    for (const [document, score] of best) {
      const vector = await index.vectorOf(document.id as string);
      if (vector) items.push({ document, vector, relevance: score / unit });
    }
    const cosine = denseCosines(items.map(({ vector }) => vector));
    const chosen = await runPaced(
      chooseDiverse(
        items.map(({ relevance }) => relevance),
        cosine,
        diversity,
        k,
      ),
    );
    return chosen.map((at) => items[at].document);
  }

  /** Frees the store, and its folder for another writer. */
  async close(): Promise<void> {
    await (await this.#opening)?.close();
  }

  async #add(
    documents: DocumentInterface[],
    ids: string[] | undefined,
    vectors: number[][] | undefined,
  ): Promise<string[]> {
    if (ids && ids.length !== documents.length)
      throw invalidOption(`There are ${ids.length} ids for ${documents.length} documents`);
    const stored = documents.map(
      ({ id, pageContent, metadata }, at): Stored => ({ id: ids?.[at] ?? id ?? randomUUID(), pageContent, metadata }),
    );
    const index = await this.#index();
    await index.add(stored, { vectors });
    await index.commit();
    return stored.map(({ id }) => id);
  }

  async #search(query: string, options: SearchOptions): Promise<[Document, number][]> {
    const { hits } = await (await this.#index()).search(query, { ...options, where: inMetadata(options.where) });
    return hits.map(({ document, score }: Hit) => [new Document(document as Stored), score]);
  }

  #index(): Promise<SearchIndex> {
    const { path, embedderId, mode: _mode, filterable, ...opening } = this.#options;
    this.#opening ??= embedderOf(this.#model, embedderId)
      .then((embedder) => {
        const options = { ...opening, embedder, fields: ['pageContent'], filterable: inMetadata(filterable) };
        return path === undefined ? createIndex(options) : openIndex(path, options);
      })
      .catch((error) => {
        this.#opening = undefined;
        throw error;
      });
    return this.#opening;
  }
}
