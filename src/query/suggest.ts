import { Reach } from '../analysis/constants.js';
import { Role } from '../analysis/text-words.js';
import type { Masks } from '../engine/engine.js';
import type { Answers, Asker, Questions } from '../engine/lookup.js';
import { NO_CEILING } from '../engine/lookup.js';
import type { Steps } from '../scheduling/pacing.js';
import type { Settings } from '../schema/settings.js';
import type { EngineCalls } from './execute/engine-calls.js';
import { Matches } from './execute/matches.js';
import { SegmentExecutor } from './execute/segment-executor.js';
import { parseWords, prepare } from './parse/parse-query.js';
import { isWithin, type QueryTree } from './parse/query-tree.js';
import { nearestWords } from './plan/corrections.js';
import type { SearchRequest } from './request.js';
import type { Suggestion } from './results.js';
import { Search } from './search.js';
import { askFurther, askOneEdit, Round, WORDS_PER_ROUND } from './words/probes.js';
import { type SoughtWord, wordOfClause } from './words/sought-word.js';
import type { Work } from './work.js';

const PLAIN = { prefix: false, syntax: false, matchAll: false, tolerate: { typos: true, forms: true, inside: true } };

function* parse(text: string, settings: Settings, options: Parameters<typeof parseWords>[2]): Steps<QueryTree> {
  return parseWords(text, settings, options, yield* prepare(text, settings));
}

/** The documents that a search for the text before the last word finds, or null for all. */
function* matchesOf(earlier: string, engine: EngineCalls, request: SearchRequest): Work<Masks | null> {
  const executor = new SegmentExecutor(engine, request);
  const masks = yield* executor.applyFilter();
  const tree = yield* parse(earlier, engine.snapshot.settings, request);
  if (tree.clauses.length === 0) return masks;
  const plan = yield* new Search(executor, request).plan(tree, request);
  return yield* new Matches(engine, plan, undefined, request, masks).all();
}

/**
 * The query with its last word completed, commonest first. Only the documents that `request` finds for the earlier words
 * lend their words.
 */
export function* complete(engine: EngineCalls, query: string, request: SearchRequest): Work<Suggestion[]> {
  const { clauses } = yield* parse(query, engine.snapshot.settings, PLAIN);
  const last = clauses.at(-1)?.word;
  // A script with no spaces is indexed in pairs of characters, and has no words to complete.
  if (last?.role !== Role.word || last.end !== query.length) return [];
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
  const open = clauses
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
