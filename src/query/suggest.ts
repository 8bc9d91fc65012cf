import { Reach } from '../analysis/constants.js';
import { Role, type Word } from '../analysis/text-words.js';
import { countBits } from '../engine/bitmap.js';
import type { Bitmap, Masks } from '../engine/engine.js';
import type { Answers, Asker, Questions } from '../engine/lookup.js';
import { NO_CEILING } from '../engine/lookup.js';
import type { Steps } from '../scheduling/pacing.js';
import { type Settings, TOLERANT } from '../schema/settings.js';
import type { EngineCalls } from './execute/engine-calls.js';
import { SegmentExecutor } from './execute/segment-executor.js';
import { pieceStart } from './parse/codes.js';
import { operatorsIn } from './parse/operators.js';
import { parseWords, prepare } from './parse/parse-query.js';
import { isWithin, type ParsedText, wordAt } from './parse/parsed-text.js';
import { mayHaveOperators } from './parse/search-box.js';
import { nearestWords } from './plan/corrections.js';
import { Planner, wholeText } from './planner.js';
import type { SearchRequest } from './request.js';
import type { Suggestion } from './results.js';
import { Search } from './search.js';
import { askFurther, askOneEdit, Round, WORDS_PER_ROUND } from './words/probes.js';
import { type SoughtWord, wordOfClause } from './words/sought-word.js';
import type { Work } from './work.js';

/** How many more words than it needs a code's completion may try. */
const MOST_SPARE_COMPLETIONS = 200;
const PLAIN = { prefix: false, syntax: false, match: 'any', tolerate: TOLERANT } as const;

function* parse(text: string, settings: Settings, options: Parameters<typeof parseWords>[2]): Steps<ParsedText> {
  return parseWords(text, settings, options, yield* prepare(text, settings));
}

/** The longest flag or joined form that ends the query, if there is one. */
function wholesAtEnd({ text, edges }: ParsedText): Word[] {
  const isWhole = ({ role, start, end }: Word): boolean =>
    end === text.length &&
    (role === Role.signs || (role === Role.joined && /^[\p{L}\d._-]+$/u.test(text.slice(start, end))));
  const wholes = edges.flatMap(({ words }) => words.filter(isWhole));
  return wholes.sort((a, b) => a.start - b.start).slice(0, 1);
}

/** The words that were typed last with no space must stand together, and be linked or be a flag if they were typed so. */
function withLastPieceQuoted(parsed: ParsedText): ParsedText {
  const first = pieceStart(parsed.text, parsed.clauses, parsed.clauses.length - 1);
  const clauses = parsed.clauses.map((clause, at) => (at < first ? clause : { ...clause, isQuoted: true }));
  const wholes = wholesAtEnd(parsed).map((word) => [wordAt(word.text, Role.part, word)]);
  return { ...parsed, clauses, phrases: [clauses.slice(first).map(({ word }) => word), ...wholes] };
}

/** The documents that a search for a text finds, or null for all. */
function* matchesOf(text: string, engine: EngineCalls, request: SearchRequest, quotesEnd = false): Work<Masks | null> {
  const executor = new SegmentExecutor(engine, request);
  const masks = yield* executor.applyFilter();
  const parsed = yield* parse(text, engine.snapshot.settings, request);
  if (parsed.clauses.length === 0) return masks;
  const plan = yield* request.syntax
    ? new Search(executor, request).plan(text)
    : new Planner(executor, request).planTree(wholeText(text, request), quotesEnd ? withLastPieceQuoted : undefined);
  return yield* (yield* executor.matchesOf(plan, undefined)).all();
}

/** The words of a query that a hit may hold. Under `syntax`, those of filters and exclusions are not among them. */
function* soughtWords(query: string, engine: EngineCalls, request: SearchRequest): Work<string[]> {
  const text = yield* new Search(new SegmentExecutor(engine, request), request).modelText(query);
  const { clauses } = yield* parse(text, engine.snapshot.settings, { ...PLAIN, syntax: request.syntax });
  return clauses.map(({ word }) => word.text);
}

/** Searches for each completion. So `alice@de` becomes only what some document has, and not any word of those with `alice`. */
function* completeByTrial(engine: EngineCalls, query: string, last: Word, request: SearchRequest): Work<Suggestion[]> {
  const masks = yield* matchesOf(query, engine, { ...request, prefix: true }, true);
  const suggestions: Suggestion[] = [];
  const isBeaten = (count: number): boolean => count <= (suggestions[request.limit - 1]?.count ?? 0);
  for (const { word, documents } of yield* engine.complete(last.text, request.limit + MOST_SPARE_COMPLETIONS, masks)) {
    if (request.limit === 0 || isBeaten(documents)) break;
    const text = query.slice(0, last.start) + word;
    const matches = (yield* matchesOf(text, engine, request, true)) as Bitmap[];
    const count = matches.reduce((sum, bits) => sum + countBits(bits), 0);
    if (count > 0) suggestions.push({ text, count });
    suggestions.sort((a, b) => b.count - a.count);
  }
  return suggestions.slice(0, request.limit);
}

/**
 * The query with its last word completed, commonest first. Only the documents that `request` finds for the earlier words
 * lend their words.
 */
export function* complete(engine: EngineCalls, query: string, given: SearchRequest): Work<Suggestion[]> {
  const request = { ...given, syntax: given.syntax && (mayHaveOperators(query) || operatorsIn(query).length > 0) };
  const parsed = yield* parse(query, engine.snapshot.settings, PLAIN);
  const { clauses } = parsed;
  const last = clauses.at(-1)?.word;
  // A script with no spaces is indexed in pairs of characters, and has no words to complete.
  if (last?.role !== Role.word || last.end !== query.length) return [];
  if (request.syntax && (yield* soughtWords(query, engine, request)).at(-1) !== last.text) return [];
  const isCode = pieceStart(query, clauses, clauses.length - 1) < clauses.length - 1 || wholesAtEnd(parsed).length > 0;
  if (isCode || request.syntax) return yield* completeByTrial(engine, query, last, request);
  const earlier = query.slice(0, last.start);
  const masks = yield* matchesOf(earlier, engine, request);
  // Every match holds the earlier words, so `star s` would always begin with "star star".
  const typed = new Set(clauses.slice(0, -1).map(({ word }) => word.text));
  const completions = yield* engine.complete(last.text, request.limit + typed.size, masks);
  const others = completions.filter(({ word }) => !typed.has(word));
  return (others.length > 0 ? others : completions)
    .slice(0, request.limit)
    .map(({ word, documents }) => ({ text: earlier + word, count: documents }));
}

/** Finds the nearest word of the index to each of some. A word is its own nearest neighbour. */
class NearestWords implements Asker {
  readonly nearest: (string | undefined)[] = [];
  private asked: { word: string; oneEdit: number; further: number }[] = [];

  constructor(private readonly words: readonly SoughtWord[]) {}

  questions(): Questions | undefined {
    const round = new Round();
    this.asked = this.words.slice(this.nearest.length, this.nearest.length + WORDS_PER_ROUND).map((sought) => {
      round.first(sought.word, Reach.exact);
      return { word: sought.word, oneEdit: askOneEdit(sought, round, NO_CEILING), further: askFurther(sought, round) };
    });
    return round.isEmpty ? undefined : round;
  }

  learn(answers: Answers): void {
    for (const { word, oneEdit, further } of this.asked) {
      const words = nearestWords(word, answers, oneEdit, further).map((near) => near.word);
      this.nearest.push(words.includes(word) ? word : words[0]);
    }
  }
}

/** The query with each unknown word replaced by its commonest neighbour, or undefined if that changes nothing. */
export function* correct(engine: EngineCalls, query: string, request: SearchRequest): Work<string | undefined> {
  const masks = yield* new SegmentExecutor(engine, request).applyFilter();
  const { clauses, synonyms } = yield* parse(query, engine.snapshot.settings, PLAIN);
  const sought = request.syntax ? new Set(yield* soughtWords(query, engine, request)) : undefined;
  const open = clauses
    .filter(({ word }) => sought?.has(word.text) ?? true)
    .filter(({ word }) => !synonyms.some(({ start, end }) => isWithin(word, start, end)))
    .map((clause) => ({ word: clause.word, sought: wordOfClause(clause, query, PLAIN.tolerate) }))
    .filter(({ sought }) => sought.reach & Reach.forms);
  const words = new NearestWords(open.map(({ sought }) => sought));
  yield* engine.lookUp(words, { fields: request.fields, isEveryField: true, masks });
  let corrected = '';
  let copied = 0;
  for (const [at, { word }] of open.entries()) {
    const nearest = words.nearest[at] ?? word.text;
    if (nearest === word.text) continue;
    corrected += query.slice(copied, word.start) + nearest;
    copied = word.end;
  }
  return copied > 0 ? corrected + query.slice(copied) : undefined;
}
