// A query: a string, or a tree.
import { NumenError } from '../../errors.js';
import { checkCount, MAX_QUERY_LENGTH, MAX_TREE_DEPTH, MAX_TREE_PARTS } from '../../query/parse/limits.js';
import { branch, exactly, leaf, type QueryTree, type TreeText } from '../../query/parse/query-tree.js';
import type { SearchRequest } from '../../query/request.js';
import type { CheckedQuery } from '../../query/search.js';
import { EXACT, type Schema } from '../../schema/settings.js';
import { describe, isRecord } from '../../schema/values.js';
import { checkFlag } from './checks.js';
import { checkTolerance } from './fields.js';
import { requireWords } from './profile.js';
import { checkSearchedFields } from './searched-fields.js';

const BRANCH_KEYS = ['all', 'any', 'not'] as const;
const TEXT_KEYS = ['text', 'fields', 'phrase', 'prefix', 'tolerate'];
/** Of the strings under `not`, in UTF-16 units. Each piece of one is looked for by itself. */
const MAX_EXCLUDED_LENGTH = 65536;

const invalid = (message: string): NumenError => new NumenError('INVALID_QUERY', message);

export function checkText(query: unknown, expected = 'a string'): string {
  if (typeof query !== 'string') throw invalid(`A query must be ${expected}, not ${describe(query)}`);
  checkCount(query.length, MAX_QUERY_LENGTH, 'characters');
  return query;
}

class TreeChecker {
  private parts = 0;
  private characters = 0;

  constructor(
    private readonly request: SearchRequest,
    private readonly schema: Schema,
  ) {}

  check(given: unknown, at: string, depth: number, isNegated: boolean): QueryTree {
    if (typeof given === 'string') return this.text({ text: given }, at, isNegated);
    if (!isRecord(given)) throw invalid(`${at} must be a string, a tree or { text }, not ${describe(given)}`);
    const keys = Object.keys(given);
    const known: readonly string[] = keys.includes('text') ? TEXT_KEYS : BRANCH_KEYS;
    const unknown = keys.find((key) => !known.includes(key) && given[key] !== undefined);
    const forms = `A tree has ${BRANCH_KEYS.join(', ')}, or else ${TEXT_KEYS.join(', ')}`;
    if (unknown !== undefined) throw invalid(`${at} has the key ${describe(unknown)}. ${forms}`);
    if (known === TEXT_KEYS) return this.text(given, at, isNegated);
    if (BRANCH_KEYS.every((key) => given[key] === undefined)) throw invalid(`${at} is empty. ${forms}`);
    if (depth > MAX_TREE_DEPTH)
      throw new NumenError('LIMIT_EXCEEDED', `The query nests more than ${MAX_TREE_DEPTH} deep`);
    const parts: QueryTree[] = [];
    for (const key of BRANCH_KEYS) {
      const list = given[key];
      if (list === undefined) continue;
      if (!Array.isArray(list)) throw invalid(`${at}.${key} must be an array, not ${describe(list)}`);
      this.count(list.length);
      const items = Array.from(list, (item, i) =>
        this.check(item, `${at}.${key}[${i}]`, depth + 1, isNegated || key === 'not'),
      );
      if (key === 'all') parts.push(...items);
      else if (key === 'any') parts.push(branch('any', items));
      else if (items.length > 0) parts.push({ kind: 'not', parts: items });
    }
    return branch('all', parts);
  }

  private count(parts: number): void {
    this.parts += parts;
    checkCount(this.parts, MAX_TREE_PARTS, 'or more parts');
  }

  private text(given: Record<string, unknown>, at: string, isNegated: boolean): QueryTree {
    const { request } = this;
    const { text } = given;
    if (typeof text !== 'string') throw invalid(`${at}.text must be a string, not ${describe(text)}`);
    this.characters += text.length;
    checkCount(this.characters, MAX_QUERY_LENGTH, 'or more characters');
    const own: TreeText = {
      text,
      fields: given.fields === undefined ? undefined : checkSearchedFields(given.fields, this.schema, `${at}.fields`),
      match: request.match,
      prefix: checkFlag(given.prefix ?? (request.prefix && !isNegated && given.phrase !== true), `${at}.prefix`),
      tolerate: checkTolerance(given.tolerate, `${at}.tolerate`, request.tolerate),
      syntax: false,
      isPhrase: checkFlag(given.phrase, `${at}.phrase`),
      isRequired: given.fields !== undefined,
    };
    if (!isNegated) return text.trim() === '' ? { kind: 'all', parts: [] } : leaf(own);
    checkCount(text.length, MAX_EXCLUDED_LENGTH, 'characters under not');
    const tree = exactly({ ...own, tolerate: EXACT });
    if ('parts' in tree) this.count(tree.parts.length);
    return tree;
  }
}

export function checkQuery(query: unknown, request: SearchRequest, schema: Schema): CheckedQuery {
  if (!isRecord(query)) return checkText(query, 'a string or a tree');
  requireWords(schema.settings, 'A query tree');
  try {
    return new TreeChecker(request, schema).check(query, 'query', 1, false);
  } catch (error) {
    throw error instanceof NumenError && error.code === 'INVALID_OPTION' ? invalid(error.message) : error;
  }
}

export function checkQueries(queries: unknown, request: SearchRequest, schema: Schema): CheckedQuery[] {
  if (Array.isArray(queries)) return Array.from(queries, (query) => checkQuery(query, request, schema));
  throw invalid(`searchMany takes an array of queries, not ${describe(queries)}`);
}
