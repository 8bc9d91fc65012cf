import type { FieldWeight } from '../../engine/query.js';
import { invalidOption, NumenError } from '../../errors.js';
import { checkCount, MAX_QUERY_LENGTH } from '../../query/parse/limits.js';
import { fieldOfType, parseWhere } from '../../query/parse/where.js';
import type { SearchRequest, Tolerance } from '../../query/request.js';
import { isPartlyStored, isStored } from '../../schema/partial-documents.js';
import { ORDERED_TYPES, type Schema, type Settings, weightOf } from '../../schema/settings.js';
import { namedFields } from '../../schema/vacant-fields.js';
import { describe } from '../../schema/values.js';
import { checkBoosts } from './boosts.js';
import {
  checkChoice,
  checkFields,
  checkFlag,
  checkInteger,
  checkNames,
  checkOptions,
  checkSignal,
  wrongOption,
} from './checks.js';
import { checkModels, MODEL_OPTIONS } from './models.js';
import { requireWords } from './profile.js';
import { checkSort } from './sort.js';
import { checkFacets, checkStats } from './summaries.js';

const MAX_SELECTED = 256;
const WORD_OPTIONS = ['prefix', 'syntax', 'tolerate', 'corrections', 'highlight', 'explain'];
const SEARCH_OPTIONS = [
  'limit',
  'offset',
  'match',
  'fields',
  'boost',
  'where',
  'sort',
  'count',
  'distinct',
  'facets',
  'stats',
  'select',
  'signal',
  ...MODEL_OPTIONS,
  ...WORD_OPTIONS,
];

export function checkQuery(query: unknown): string {
  if (typeof query !== 'string')
    throw new NumenError('INVALID_QUERY', `A query must be a string, not ${describe(query)}`);
  checkCount(query.length, MAX_QUERY_LENGTH, 'characters');
  return query;
}

/** An index that finds its own fields has no list to check a name against: the field may simply have no text yet. */
function fieldNumber({ settings, fields }: Schema, path: string, use: string): number {
  const field = fields.indexOf(path);
  if (field >= 0 || (!settings.fields && path !== settings.idField)) return field;
  // The fields that it found are the keys of documents, and a scope must not learn those of others.
  const remedy = settings.fields ? `The fields are ${namedFields(fields).join(', ')}` : 'It holds the id';
  throw new NumenError('INVALID_QUERY', `${use} names ${describe(path)}, which is not searchable. ${remedy}`);
}

const allFields = new WeakMap<Schema, FieldWeight[]>();

function everyField(schema: Schema): FieldWeight[] {
  const { settings, fields } = schema;
  const all =
    allFields.get(schema) ??
    namedFields(fields)
      .sort()
      .map((path) => ({ field: fields.indexOf(path), weight: weightOf(settings, path) }));
  allFields.set(schema, all);
  return all;
}

/** In order of path, so that scores add up in one order however the index came to number its fields. */
function searchedFields(schema: Schema, option: unknown): FieldWeight[] {
  if (option === undefined) return everyField(schema);
  return checkFields(option).flatMap(([path, weight]) => {
    const field = fieldNumber(schema, path, 'fields');
    return field < 0 ? [] : [{ field, weight: weight ?? weightOf(schema.settings, path) }];
  });
}

function checkTolerance(option: unknown): Tolerance {
  const { typos = true, forms = true, inside = true } = checkOptions(option, ['typos', 'forms', 'inside'], 'tolerate');
  return {
    typos: checkFlag(typos, 'tolerate.typos'),
    forms: checkFlag(forms, 'tolerate.forms'),
    inside: checkFlag(inside, 'tolerate.inside'),
  };
}

function checkSelect(option: unknown, settings: Settings): string[] {
  if (!Array.isArray(option)) throw wrongOption('select', 'a list of fields', option);
  if (option.length > MAX_SELECTED)
    throw new NumenError('LIMIT_EXCEEDED', `select names more than ${MAX_SELECTED} fields`);
  if (!settings.store) throw invalidOption('select chooses among the stored fields, and this index stores none');
  const paths = checkNames(option, 'select');
  const unstored = paths.find((path) => !isPartlyStored(settings, path));
  if (unstored !== undefined) throw invalidOption(`select names ${describe(unstored)}, which is not stored`);
  return paths;
}

/**
 * The paths whose stored text a feature reads. The fields that an index found are the keys of its documents. A search of
 * only some documents must not name those of others, so it passes over the unstored ones, and is not refused for them.
 */
function storedPaths(schema: Schema, searched: readonly FieldWeight[], isNarrow: boolean, feature: string): string[] {
  const { settings, fields } = schema;
  const paths = searched.map(({ field }) => fields[field]);
  if (!isNarrow || settings.fields || searched !== everyField(schema)) return requireStored(settings, paths, feature);
  if (!settings.store) throw invalidOption(`${feature} reads the stored text, and documents are not stored`);
  return paths.filter((path) => isStored(settings, path));
}

function checkHighlight(option: unknown, schema: Schema, searched: () => string[]): string[] | undefined {
  if (!Array.isArray(option)) return checkFlag(option, 'highlight') ? searched() : undefined;
  const paths = checkNames(option, 'highlight');
  for (const path of paths) fieldNumber(schema, path, 'highlight');
  return requireStored(schema.settings, paths, 'highlight');
}

function requireStored(settings: Settings, paths: string[], feature: string): string[] {
  const unstored = paths.find((path) => !isStored(settings, path));
  if (unstored === undefined) return paths;
  throw invalidOption(
    `${feature} reads the stored text, and the field ${describe(unstored)} is not stored. Store it, or list the fields to use`,
  );
}

export function checkQueries(queries: unknown): string[] {
  if (Array.isArray(queries)) return Array.from(queries, checkQuery);
  throw new NumenError('INVALID_QUERY', `searchMany takes an array of queries, not ${describe(queries)}`);
}

export function checkSearch(given: unknown, schema: Schema, isScoped = false): SearchRequest {
  const options = checkOptions(given, SEARCH_OPTIONS, 'search');
  const { limit = 10, offset = 0, match = 'any', where, sort, distinct, facets, stats, select } = options;
  const { settings } = schema;
  const matchAll = checkChoice(match, 'match', ['any', 'all']) === 'all';
  if (matchAll) requireWords(settings, "match: 'all'");
  if (settings.profile.name === 'paper')
    for (const name of WORD_OPTIONS) if (options[name]) requireWords(settings, name);
  const fields = searchedFields(schema, options.fields);
  const { mode, vector, nearness, semanticWeight, diversity, rerank } = checkModels(options, settings);
  const isNarrow = isScoped || where !== undefined;
  if (rerank) storedPaths(schema, fields, isNarrow, 'rerank');
  return {
    limit: limit === Number.POSITIVE_INFINITY ? limit : checkInteger(limit, 'limit', 0),
    offset: checkInteger(offset, 'offset', 0),
    mode,
    vector,
    nearness,
    semanticWeight,
    diversity,
    rerank,
    matchAll,
    prefix: checkFlag(options.prefix, 'prefix'),
    syntax: checkFlag(options.syntax, 'syntax'),
    tolerate: checkTolerance(options.tolerate),
    corrections: checkFlag(options.corrections, 'corrections'),
    boosts: checkBoosts(options.boost, settings, mode),
    fields,
    fieldNumbers: fields.length === everyField(schema).length ? null : fields.map(({ field }) => field),
    filter: where === undefined ? undefined : parseWhere(where, settings),
    sort: sort === undefined ? [] : checkSort(sort, settings),
    count: checkFlag(options.count, 'count'),
    distinct: distinct === undefined ? undefined : fieldOfType(settings, distinct, 'distinct', ORDERED_TYPES),
    facets: facets === undefined ? undefined : checkFacets(facets, settings),
    stats: stats === undefined ? undefined : checkStats(stats, settings),
    select: select === undefined ? undefined : checkSelect(select, settings),
    highlight: checkHighlight(options.highlight, schema, () => storedPaths(schema, fields, isNarrow, 'highlight')),
    explain: checkFlag(options.explain, 'explain'),
    signal: checkSignal(options.signal),
  };
}
