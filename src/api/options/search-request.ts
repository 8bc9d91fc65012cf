import type { FieldWeight } from '../../engine/query.js';
import { invalidOption, NumenError } from '../../errors.js';
import { NONE } from '../../platform/none.js';
import { fieldOfType, filterableField, parseWhere } from '../../query/parse/where.js';
import type { SearchRequest } from '../../query/request.js';
import { isPartlyStored, isStored } from '../../schema/partial-documents.js';
import { type Id, isId, ORDERED_TYPES, type Schema, type Settings } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import { checkBoosts, checkPreferences } from './boosts.js';
import { checkChoice, checkFlag, checkInteger, checkNames, checkOptions, checkSignal, wrongOption } from './checks.js';
import { checkTolerance } from './fields.js';
import { checkModels, MODEL_OPTIONS } from './models.js';
import { withPaging } from './paging.js';
import { requireWords } from './profile.js';
import { checkSearchedFields, fieldNumber, indexFieldsOf } from './searched-fields.js';
import { checkSort } from './sort.js';
import { checkFacets, checkStats } from './summaries.js';

const [MAX_SELECTED, MAX_PINS] = [256, 1024];
const GROUP_HITS = 3;
const WORD_OPTIONS = ['prefix', 'syntax', 'tolerate', 'corrections', 'highlight', 'explain'];
export const SEARCH_OPTIONS = [
  'limit',
  'offset',
  'match',
  'fields',
  'boost',
  'prefer',
  'pin',
  'cursor',
  'after',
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

function checkPins(option: unknown): readonly Id[] {
  if (option === undefined) return NONE;
  if (!Array.isArray(option)) throw wrongOption('pin', 'a list of ids', option);
  if (option.length > MAX_PINS) throw new NumenError('LIMIT_EXCEEDED', `pin has more than ${MAX_PINS} ids`);
  for (const [at, id] of option.entries()) if (!isId(id)) throw wrongOption(`pin[${at}]`, 'an id', id);
  return [...new Set<Id>(option)];
}

function checkDistinct(option: unknown, settings: Settings): [field?: number, groupLimit?: number] {
  if (!isRecord(option)) return option === undefined ? [] : [fieldOfType(settings, option, 'distinct', ORDERED_TYPES)];
  const { field, limit = GROUP_HITS } = checkOptions(option, ['field', 'limit'], 'distinct');
  return [fieldOfType(settings, field, 'distinct.field', ORDERED_TYPES), checkInteger(limit, 'distinct.limit', 1)];
}

function checkTypedFilters(syntax: unknown, settings: Settings): string[] | undefined {
  const filterable = isRecord(syntax) ? checkOptions(syntax, ['filterable'], 'syntax').filterable : undefined;
  if (filterable === undefined) return undefined;
  if (!Array.isArray(filterable)) throw wrongOption('syntax.filterable', 'a list of fields', filterable);
  const paths = checkNames(filterable, 'syntax.filterable');
  for (const path of paths) filterableField(settings, path, 'syntax.filterable');
  return paths;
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
  if (!isNarrow || settings.fields || searched !== indexFieldsOf(schema).all)
    return requireStored(settings, paths, feature);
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

export function checkSearch(given: unknown, schema: Schema, isScoped = false): SearchRequest {
  const options = checkOptions(given, SEARCH_OPTIONS, 'search');
  const { limit = 10, offset = 0, where, sort, facets, stats, select } = options;
  const { settings } = schema;
  const match = checkChoice(options.match === undefined ? 'any' : options.match, 'match', ['any', 'most', 'all']);
  if (match !== 'any') requireWords(settings, `match: '${match}'`);
  if (settings.profile.name === 'paper')
    for (const name of WORD_OPTIONS) if (options[name]) requireWords(settings, name);
  const { all, tolerances } = indexFieldsOf(schema);
  const fields = options.fields === undefined ? all : checkSearchedFields(options.fields, schema, 'fields');
  const distinct = checkDistinct(options.distinct, settings);
  const { mode, vector, nearness, semanticWeight, diversity, rerank } = checkModels(options, settings);
  const isNarrow = isScoped || where !== undefined;
  if (rerank) storedPaths(schema, fields, isNarrow, 'rerank');
  const request: SearchRequest = {
    limit: limit === Number.POSITIVE_INFINITY ? limit : checkInteger(limit, 'limit', 0),
    offset: checkInteger(offset, 'offset', 0),
    mode,
    vector,
    nearness,
    semanticWeight,
    diversity,
    rerank,
    match,
    prefix: checkFlag(options.prefix, 'prefix'),
    syntax: isRecord(options.syntax) || checkFlag(options.syntax, 'syntax'),
    typedFilters: options.syntax ? checkTypedFilters(options.syntax, settings) : undefined,
    tolerate: checkTolerance(options.tolerate, 'tolerate'),
    corrections: checkFlag(options.corrections, 'corrections'),
    boosts: checkBoosts(options.boost, settings, mode),
    preferred: checkPreferences(options.prefer, settings, mode),
    pins: checkPins(options.pin),
    paging: undefined,
    fields,
    fieldTolerances: tolerances,
    fieldNumbers: fields.length === all.length ? null : fields.map(({ field }) => field),
    filter: where === undefined ? undefined : parseWhere(where, settings),
    sort: sort === undefined ? [] : checkSort(sort, settings),
    count: checkFlag(options.count, 'count'),
    distinct: distinct[0],
    groupLimit: distinct[1],
    facets: facets === undefined ? undefined : checkFacets(facets, settings),
    stats: stats === undefined ? undefined : checkStats(stats, settings),
    select: select === undefined ? undefined : checkSelect(select, settings),
    highlight: checkHighlight(options.highlight, schema, () => storedPaths(schema, fields, isNarrow, 'highlight')),
    explain: checkFlag(options.explain, 'explain'),
    signal: checkSignal(options.signal),
  };
  return withPaging(request, options);
}

const MATCHING_OPTIONS = [
  'where',
  'sort',
  'match',
  'prefix',
  'syntax',
  'tolerate',
  'fields',
  'mode',
  'vector',
  'minSimilarity',
  'exact',
  'effort',
  'signal',
];

/** The options of `documents`: its query, and those of a search that decide the matches and their order. */
export function checkListing(
  given: unknown,
  schema: Schema,
  isScoped: boolean,
): { query: unknown; request: SearchRequest } {
  const { query = '', ...options } = checkOptions(given, ['query', ...MATCHING_OPTIONS], 'documents');
  return { query, request: checkSearch(options, schema, isScoped) };
}
