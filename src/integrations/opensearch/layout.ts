// How documents lie in a cluster. docs/format.md describes it, and any change needs a new layout.
import { createHash } from 'node:crypto';
import type { Letters } from '../../analysis/name-match.js';
import { LENGTH_OFFSET } from '../../engine/format.js';
import { MAX_ITEMS } from '../../schema/document-size.js';
import type { Filterable, FilterType, Id, Settings } from '../../schema/settings.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Value } from '../../schema/values.js';
import type { Json } from './cluster.js';

/** Each layout goes with the analyser of its number. From layout 2 on, they keep names. */
export const NEWEST_LAYOUT = 3;
/** All layouts have the same word list. */
export const WORD_LIST_LAYOUT = 1;
/** These are part of every stored frequency, so they stay as they are when the ranking is tuned. */
export const STORED_WEIGHTS = { saturation: 1, lead: 0.12 } as const;
/** What a word is worth in a field travels as its term frequency, in this many parts to one. */
export const VALUE_UNIT = 1024;
/** Every document has this token once more than it has words, so its statistics are those of the whole index. */
export const LENGTH_TOKEN = '#';
/** Lucene's limit on a term. */
const MAX_KEYWORD_BYTES = 32766;
const MAX_ID_BYTES = 512;

/** What the mapping of the documents keeps under `_meta.numen`. */
export interface Metadata {
  readonly layout: number;
  readonly settings: Settings;
  /** The name of the index that holds the word list. */
  readonly words: string;
}

/** A path as the name of a field, where a dot or a star would have a meaning. */
export function nameOf(path: string): string {
  return `f${path.replace(/[^A-Za-z0-9]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}`;
}

export function pathOf(name: string): string {
  return name.slice(1).replace(/_(.{4})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

export function filterField({ filterable }: Settings, field: number): string {
  return `filter.${nameOf(filterable[field][0])}`;
}

/** For each unit of the letters, 1 if a word ends with it, and otherwise 0. */
export function wordEndsOf({ ends }: Letters): string {
  return ends.map((end, word) => '1'.padStart(end - (ends[word - 1] ?? 0), '0')).join('');
}

/** The letters come first, so that a name can be found by its start however it is spaced. */
export const nameValueOf = (letters: Letters): string => `${letters.text}|${wordEndsOf(letters)}`;

/** JSON keeps 7 apart from '7'. */
export function clusterIdOf(id: Id): string {
  const json = JSON.stringify(id);
  return Buffer.byteLength(json) <= MAX_ID_BYTES ? json : `#${createHash('sha256').update(json).digest('base64url')}`;
}

/** Lucene sorts by UTF-8, and JavaScript by UTF-16. Moving the high units up a plane makes those agree, lone ones too. */
export function toClusterValue(value: Value): Value {
  if (typeof value === 'number') return value;
  return value.replace(/[\ud800-\uffff]/g, (unit) => String.fromCodePoint(0x10000 + unit.charCodeAt(0)));
}

export function fromClusterValue(value: Value): Value {
  if (typeof value === 'number') return value;
  return value.replace(/[\u{10000}-\u{1ffff}]/gu, (point) => String.fromCharCode(point.codePointAt(0) as number));
}

export function checkKeyword(keyword: string): string | undefined {
  const bytes = Buffer.byteLength(toClusterValue(keyword) as string);
  return bytes > MAX_KEYWORD_BYTES
    ? `a keyword that takes ${bytes} bytes on OpenSearch, where the limit is ${MAX_KEYWORD_BYTES}`
    : undefined;
}

/** No score depends on a shard's own statistics, so every shard and replica gives a document the same one. */
const SIMILARITIES = {
  value: { type: 'scripted', script: { source: 'return query.boost * doc.freq;' } },
  scale: {
    type: 'scripted',
    script: { source: `return query.boost / Math.sqrt(Math.sqrt(doc.length + ${LENGTH_OFFSET}));` },
  },
};

const ANALYSIS = {
  // The default would cut a long word of astral characters.
  tokenizer: { spaces: { type: 'whitespace', max_token_length: 1024 } },
  analyzer: {
    ordered: { tokenizer: 'spaces' },
    counted: { tokenizer: 'spaces', filter: ['delimited_term_freq'] },
  },
};

const COUNTED = { type: 'text', analyzer: 'counted', index_options: 'freqs', norms: false };
const SOURCE_ONLY = { type: 'object', enabled: false };
const FILTER_MAPPINGS: Partial<Record<FilterType, string>> = { keyword: 'keyword', point: 'geo_point' };
const filterMapping = (type: FilterType): Json => ({ type: FILTER_MAPPINGS[type] ?? 'double' });

/** It only adds to the mapping of layout 1, so an upgrade can put it in that one's place. */
export function documentsMapping(metadata: Metadata): Json {
  const { filterable } = metadata.settings;
  const mappingOf = (fields: Filterable): Json => ({
    type: 'object',
    properties: Object.fromEntries(fields.map(([path, type]) => [nameOf(path), filterMapping(type)])),
  });
  const ofItems = filterable.filter(([path]) => path.includes('.'));
  const items = { type: 'nested', properties: { path: { type: 'keyword' }, filter: mappingOf(ofItems) } };
  return {
    // As text, since a cluster does not keep the types of the numbers in its metadata.
    _meta: { numen: JSON.stringify(metadata) },
    _source: { includes: ['id', 'stored'] },
    dynamic: 'strict',
    date_detection: false,
    dynamic_templates: [
      { value: { path_match: 'value.*', mapping: { ...COUNTED, similarity: 'value' } } },
      { order: { path_match: 'order.*', mapping: { type: 'text', analyzer: 'ordered', similarity: 'scale' } } },
      { name: { path_match: 'name.*', mapping: { type: 'keyword' } } },
    ],
    properties: {
      id: SOURCE_ONLY,
      stored: SOURCE_ONLY,
      written: { type: 'long' },
      layout: { type: 'byte' },
      words: COUNTED,
      value: { type: 'object', dynamic: true },
      order: { type: 'object', dynamic: true },
      name: { type: 'object', dynamic: true },
      filter: mappingOf(filterable),
      ...(ofItems.length > 0 && { items, single: { type: 'keyword' } }),
    },
  };
}

/** The default of 1,000 is too few for 256 searched fields, at three each, and as many filterable ones, at two. */
export const FIELD_LIMIT = { 'mapping.total_fields.limit': 2000, 'mapping.nested_objects.limit': MAX_ITEMS };

export function documentsDefinition(metadata: Metadata, placement: Json): Json {
  return {
    settings: { index: { ...placement, ...FIELD_LIMIT, similarity: SIMILARITIES, analysis: ANALYSIS } },
    mappings: documentsMapping(metadata),
  };
}

export function wordListDefinition(placement: Json): Json {
  return {
    settings: { index: { ...placement, number_of_shards: 1 } },
    mappings: {
      _meta: { numen_words: WORD_LIST_LAYOUT },
      _source: { enabled: false },
      dynamic: 'strict',
      properties: { word: { type: 'keyword' }, keys: { type: 'keyword', doc_values: false } },
    },
  };
}

/** What a cluster gives back of a document. */
export interface Source {
  id: string;
  stored?: string;
}

export function readSource({ id, stored }: Source): { id: Id; document: object | undefined } {
  return { id: JSON.parse(id), document: stored === undefined ? undefined : fromStoredForm(stored) };
}
