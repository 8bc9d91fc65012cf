// The steps of reading a query that depend on the index.
import { analyserOf } from '../analysis/analyser.js';
import { NumenError } from '../errors.js';
import type { Executor } from './executor.js';
import { type QueryTree, type TreeText, textsIn, withTexts } from './parse/query-tree.js';
import { type NamedField, readSearchBox } from './parse/search-box.js';
import { TellingWords } from './plan/telling-words.js';
import type { SearchRequest } from './request.js';
import type { Work } from './work.js';

/**
 * What `field:` may name in a text. The fields that an index found are the keys of its documents, so one counts only if a
 * live document has it: a scope must not learn those of others.
 */
function* typableFields(text: string, executor: Executor, request: SearchRequest): Work<Map<string, NamedField>> {
  const { settings, fields: paths } = executor.schema;
  const named = new Map<string, NamedField>();
  for (const [field, [path, type]] of settings.filterable.entries())
    if (type === 'keyword' && (request.typedFilters?.includes(path) ?? true)) named.set(path, field);
  const lowered = text.toLowerCase();
  const typed = request.fields.filter(({ field }) => lowered.includes(`${paths[field].toLowerCase()}:`));
  const numbers = typed.map(({ field }) => field);
  const held = settings.fields || typed.length === 0 ? numbers : yield* executor.heldFields(numbers);
  for (const searched of typed) if (held.includes(searched.field)) named.set(paths[searched.field], searched);
  return named;
}

/** The tree of a text that has `OR`, brackets or `field:`, or else the text. */
export function* readSyntax(text: string, executor: Executor, request: SearchRequest): Work<string | QueryTree> {
  const fields = yield* typableFields(text, executor, request);
  return readSearchBox(text, request, fields, analyserOf(executor.schema.settings.profile)) ?? text;
}

export const isPastLimit = (error: unknown): boolean => error instanceof NumenError && error.code === 'LIMIT_EXCEEDED';

function* tellingText(text: string, executor: Executor, request: SearchRequest): Work<string | undefined> {
  const fields = request.syntax ? [...(yield* typableFields(text, executor, request)).keys()] : undefined;
  const words = yield* TellingWords.of(text, executor.schema.settings, fields);
  if (!words.isPasted) return undefined;
  yield* executor.lookUp(words, request);
  return words.query;
}

/** The query with only the most telling words of each pasted text. Undefined if it has no such text. */
export function* shortened(
  query: string | QueryTree,
  executor: Executor,
  request: SearchRequest,
): Work<string | QueryTree | undefined> {
  if (executor.schema.settings.profile.name !== 'text') return undefined;
  if (typeof query === 'string') return yield* tellingText(query, executor, request);
  const texts: TreeText[] = [];
  let isShorter = false;
  for (const [given] of textsIn(query)) {
    const fields = given.fields ?? request.fields;
    const own = { ...request, syntax: false, fields, fieldNumbers: fields.map(({ field }) => field) };
    const text = given.isPhrase ? undefined : yield* tellingText(given.text, executor, own);
    texts.push(text === undefined ? given : { ...given, text, prefix: false });
    isShorter ||= text !== undefined;
  }
  return isShorter ? withTexts(query, texts) : undefined;
}
