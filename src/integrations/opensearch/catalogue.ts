// Finds or creates the two indexes that make one of ours: the documents, and their word list.

import { invalidOption, NumenError } from '../../errors.js';
import { requireKnownKeys, requireKnownSettings, unsupportedFormat } from '../../schema/known-format.js';
import { firstFields, haveSameColumns, keepsWordsUnder, reusing, type Settings } from '../../schema/settings.js';
import { type Cluster, type Json, refusedAs, unsupported } from './cluster.js';
import {
  documentsDefinition,
  documentsMapping,
  type Metadata,
  NEWEST_LAYOUT,
  pathOf,
  WORD_LIST_LAYOUT,
  wordListDefinition,
} from './layout.js';

/** An index, as the cluster describes it at one moment. */
export interface Description extends Metadata {
  /** Its own name, even if it was opened by an alias. */
  readonly name: string;
  /** Differs once it has been made again, or restored. */
  readonly identity: string;
  readonly shards: number;
  /** The searchable paths, by field number. */
  readonly fields: readonly string[];
}

interface Definition {
  aliases?: Record<string, { filter?: Json; index_routing?: string; search_routing?: string }>;
  mappings: { _meta?: { numen?: string; numen_words?: number }; properties?: { value?: { properties?: Json } } };
  settings: { index: { number_of_shards: string; uuid: string; history?: { uuid: string } } };
}

const identityOf = ({ index }: Definition['settings']): string => `${index.uuid} ${index.history?.uuid}`;
const mismatch = (message: string): NumenError => new NumenError('INDEX_MISMATCH', message);

async function definitionOf(cluster: Cluster, index: string): Promise<[string, Definition] | undefined> {
  const found = await cluster
    .request<Record<string, Definition>>(`read ${index}`, (client) => client.indices.get({ index }))
    .catch((error) => (refusedAs(error, 'index_not_found_exception') ? {} : Promise.reject(error)));
  const entries = Object.entries<Definition>(found);
  if (entries.length > 1) throw mismatch(`${index} is an alias of ${entries.length} indexes, and must name one`);
  const { filter, index_routing, search_routing } = entries[0]?.[1].aliases?.[index] ?? {};
  // Requests name the index itself, and the cluster would not apply an alias's filter to a read or a write by id anyway.
  if (filter || index_routing || search_routing)
    throw invalidOption(
      `${index} is an alias with ${filter ? 'a filter' : 'routing'}, which would be ignored. Open the index by its name or a plain alias, and narrow it with scope`,
    );
  return entries[0];
}

export async function describeIndex(cluster: Cluster, index: string): Promise<Description | undefined> {
  const found = await definitionOf(cluster, index);
  if (!found) return undefined;
  const [name, { mappings, settings }] = found;
  if (typeof mappings._meta?.numen !== 'string') throw mismatch(`${name} exists, and is not an index of numen-search`);
  const metadata: Metadata = JSON.parse(mappings._meta.numen);
  if (!Number.isInteger(metadata.layout) || metadata.layout < 1 || metadata.layout > NEWEST_LAYOUT)
    throw unsupportedFormat(name, `layout ${metadata.layout}, and this release reads up to layout ${NEWEST_LAYOUT}`);
  requireKnownKeys(name, metadata, ['layout', 'settings', 'words']);
  requireKnownSettings(name, metadata.settings);
  const { analyser = 1 } = metadata.settings.profile;
  if (analyser !== metadata.layout)
    throw unsupportedFormat(name, `layout ${metadata.layout} with the analyser ${JSON.stringify(analyser)}`);
  const discovered = Object.keys(mappings.properties?.value?.properties ?? {}).map(pathOf);
  const fields = metadata.settings.fields ? firstFields(metadata.settings) : discovered;
  return { ...metadata, name, fields, identity: identityOf(settings), shards: Number(settings.index.number_of_shards) };
}

/** A write to an index that is gone would make the cluster create one, with a mapping of its own guessing. */
export async function describeAgain(cluster: Cluster, known: Description): Promise<Description> {
  const { name, identity } = known;
  const current = await describeIndex(cluster, name);
  if (!current) throw new NumenError('INDEX_NOT_FOUND', `${name} was deleted while it was open`);
  if (current.identity !== identity) throw mismatch(`${name} was replaced while it was open. Open it again`);
  return { ...current, settings: reusing(known.settings, current.settings) };
}

/** Gives its identity. */
export async function requireWordList(
  cluster: Cluster,
  { name, words }: Pick<Description, 'name' | 'words'>,
): Promise<string> {
  const found = await definitionOf(cluster, words);
  if (!found) throw new NumenError('INDEX_CORRUPT', `${name} has lost its word list, the index ${words}`);
  if (found[1].mappings._meta?.numen_words !== WORD_LIST_LAYOUT)
    throw mismatch(`${words} exists, and is not the word list that ${name} needs`);
  return identityOf(found[1].settings);
}

/** Puts other settings in the mapping. A cluster cannot rewrite its documents as one step, so those must fit as they are. */
export async function replaceSettings(cluster: Cluster, index: Description, settings: Settings): Promise<void> {
  if (!keepsWordsUnder(settings, index) || !haveSameColumns(settings, index.settings))
    throw unsupported('An alter of more than weights, tolerate and synonyms');
  const { _meta } = documentsMapping({ layout: index.layout, settings, words: index.words });
  await cluster.request(`alter ${index.name}`, (client) =>
    client.indices.putMapping({ index: index.name, body: { _meta } as never }),
  );
}

/** Of several writers that start together, one creates each index and the others find it. */
export async function createIndexes(
  cluster: Cluster,
  name: string,
  settings: Settings,
  placement: Json,
): Promise<void> {
  const create = (index: string, body: Json): Promise<unknown> =>
    cluster
      .request(`create ${index}`, (client) => client.indices.create({ index, body }))
      .catch((error) => refusedAs(error, 'resource_already_exists_exception') || Promise.reject(error));
  const words = `${name}.words`;
  await create(words, wordListDefinition(placement));
  await requireWordList(cluster, { name, words });
  await create(name, documentsDefinition({ layout: NEWEST_LAYOUT, settings, words }, placement));
}
