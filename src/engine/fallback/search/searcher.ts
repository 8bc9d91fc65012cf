import { FIRST_WORD, LONG_TOKEN, MAX_FIELDS } from '../../../analysis/constants.js';
import { HASHERS } from '../../../analysis/crc.js';
import type { NameKey } from '../../../analysis/name-match.js';
import type { Profile } from '../../../analysis/profile.js';
import { longToken } from '../../../analysis/tokens.js';
import { fromByteString, toByteString } from '../../../platform/bytes.js';
import { runAtOnce, runPaced, type Steps } from '../../../scheduling/pacing.js';
import { countBits } from '../../bitmap.js';
import type {
  Bitmap,
  Holding,
  ListedSegments,
  ListedWord,
  Masks,
  Ranked,
  Searcher,
  VectorQueries,
} from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import { type Answers, answersOf, type Questions } from '../../lookup.js';
import type { FieldWeight, Matching, Ranking, Scored, TextConditions } from '../../query.js';
import { scoredOf } from '../../ranked.js';
import { SearchedFields } from '../../scorer/searched-fields.js';
import type { VectorSpace } from '../../vectors.js';
import { CountCode } from '../segment/count-code.js';
import type { SegmentReader } from '../segment/reader.js';
import { findNearest } from '../vectors/nearest.js';
import { commonestCompletions } from '../words/completions.js';
import { Lookup } from '../words/lookup.js';
import { Vocabulary } from '../words/vocabulary.js';
import { WordList } from '../words/word-list.js';
import { SoughtName } from './listed-names.js';
import { Matcher, matchFeatures } from './matcher.js';
import { NameFinder } from './name-finder.js';
import { nameScoreOf } from './name-scorer.js';
import { rankPaper } from './paper-ranker.js';
import { placeTerms } from './placed-terms.js';
import type { SegmentScope } from './scope.js';
import { type Scratch, withScratch } from './scratch.js';
import { TermFinder } from './term-finder.js';
import { TextRanker } from './text-ranker.js';
import { TopHits } from './top-hits.js';

/** This engine reads a word so many times more slowly than the addon does. */
const SLOWNESS = 8;
const ANY_NUMBER = 2 ** 50;

export class FallbackSearcher implements Searcher {
  private readonly vocabulary: Vocabulary;
  private readonly removedCount: number;

  constructor(
    private readonly profile: Profile,
    private readonly space: VectorSpace | undefined,
    private readonly segments: readonly SegmentReader[],
    private readonly live: Masks,
    lists: readonly ListedSegments[],
  ) {
    const opened = lists.map(({ list, positions }) => new WordList(list as SegmentReader, positions, segments));
    this.vocabulary = new Vocabulary(segments, opened);
    this.removedCount = live.reduce(
      (sum, mask, at) => sum + (mask ? segments[at].documentCount - countBits(mask) : 0),
      0,
    );
  }

  lookUpSync(questions: Questions, holding: Holding, mostWords: number): Answers | undefined {
    return runAtOnce(this.lookUpSteps(questions, holding, Math.min(mostWords / SLOWNESS, ANY_NUMBER)));
  }

  async lookUp(questions: Questions, holding: Holding): Promise<Answers> {
    return (await runPaced(this.lookUpSteps(questions, holding, ANY_NUMBER))) as Answers;
  }

  textsOf(ids: readonly number[]): string[] {
    return ids.map((id) => fromByteString(this.vocabulary.textOf(id)));
  }

  complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]> {
    return runPaced(commonestCompletions(this.vocabulary, masks ?? this.live, this.live, toByteString(prefix), limit));
  }

  wordsAt(address: number, fields: readonly FieldWeight[]): string[] {
    const segment = this.segments[Math.floor(address / SEGMENT_CAPACITY)];
    const units = segment.tokensOf(address % SEGMENT_CAPACITY);
    const words: string[] = [];
    for (let at = 0, wanted = false; at < units.length; at++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (token < MAX_FIELDS) wanted = fields.some(({ field }) => field === token);
      else if (wanted && token >= FIRST_WORD) words.push(fromByteString(segment.wordOfToken(token)));
    }
    return words;
  }

  rankSync(ranking: Ranking, masks: Masks | null): Scored[] {
    return runAtOnce(withScratch((scratch) => this.rankSteps([ranking], masks, scratch)))[0];
  }

  rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Scored[][]> {
    return runPaced(withScratch((scratch) => this.rankSteps(rankings, masks, scratch)));
  }

  nearestSync(queries: VectorQueries, masks: Masks | null): Ranked[] {
    return runAtOnce(findNearest(this.space as VectorSpace, this.segments, masks ?? this.live, queries));
  }

  nearest(queries: VectorQueries, masks: Masks | null): Promise<Ranked[]> {
    return runPaced(findNearest(this.space as VectorSpace, this.segments, masks ?? this.live, queries));
  }

  matchSync(matching: Matching, masks: Masks | null): Bitmap[] {
    return runAtOnce(this.matchSteps(matching, masks));
  }

  match(matching: Matching, masks: Masks | null): Promise<Bitmap[]> {
    return runPaced(this.matchSteps(matching, masks));
  }

  firstMetSync(matching: Matching<TextConditions>, masks: Masks | null): number {
    return runAtOnce(this.firstMetSteps(matching, masks));
  }

  firstMet(matching: Matching<TextConditions>, masks: Masks | null): Promise<number> {
    return runPaced(this.firstMetSteps(matching, masks));
  }

  release(): void {
    // It holds nothing that the garbage collector cannot see.
  }

  private scopes(list: readonly FieldWeight[], masks: Masks | null, factors?: Ranking['factors']): SegmentScope[] {
    const [fields, countCode] = [new SearchedFields(list), new CountCode(this.profile)];
    return this.segments.map((segment, position) => ({
      segment,
      position,
      mask: (masks ?? this.live)[position],
      fields,
      countCode,
      factors,
    }));
  }

  private *lookUpSteps({ probes, names }: Questions, holding: Holding, mostWords: number): Steps<Answers | undefined> {
    const { fields, isEveryField, masks } = holding;
    const holders = {
      masks: masks ?? this.live,
      fields: isEveryField ? null : fields.map(({ field }) => field),
      mostOutside: isEveryField && !masks ? this.removedCount : Number.POSITIVE_INFINITY,
    };
    const allowance = { left: mostWords };
    const rows = yield* new Lookup(this.vocabulary, HASHERS[this.profile.hash], holders, allowance).answer(probes);
    if (allowance.left < 0) return undefined;
    const hasNames: boolean[] = [];
    for (const key of names) hasNames.push(yield* this.hasName(key, holding));
    return answersOf(hasNames, rows);
  }

  private *hasName(key: NameKey, { fields, masks }: Holding): Steps<boolean> {
    const names = [new SoughtName(key)];
    for (const scope of this.scopes(fields, masks)) {
      for (const document of new NameFinder(scope, scope.mask, names).bounds.keys())
        if (nameScoreOf(scope, names, document) > 0) return true;
      yield;
    }
    return false;
  }

  private *rankSteps(rankings: readonly Ranking[], masks: Masks | null, scratch: Scratch): Steps<Scored[][]> {
    const results: Scored[][] = [];
    for (const { query, fields, limit, start, factors } of rankings) {
      const top = new TopHits(limit, Number.MIN_VALUE, start);
      const scopes = limit > 0 ? this.scopes(fields, masks, factors) : [];
      if ('features' in query) {
        for (const scope of scopes) {
          yield* rankPaper(scope, query, top, scratch);
          yield;
        }
      } else if (scopes.length > 0)
        yield* new TextRanker(scopes, yield* placeTerms(this.vocabulary, query.terms), query, top, scratch).run();
      results.push(yield* scoredOf(top.ranked()));
    }
    return results;
  }

  /** Goes through the segments until `visit` gives true. */
  private *forEachMatcher(
    { query, fields }: Matching<TextConditions>,
    masks: Masks | null,
    wanted: 'few' | 'all',
    visit: (matcher: Matcher) => Steps<boolean>,
  ): Steps<void> {
    const placed = yield* placeTerms(this.vocabulary, query.terms);
    const scopes = this.scopes(fields, masks);
    yield* withScratch(function* (scratch) {
      for (const scope of scopes) {
        const finder = new TermFinder(scope, query.terms, placed[scope.position], scratch);
        try {
          if (yield* visit(new Matcher(finder, wanted))) return;
        } finally {
          finder.release();
        }
        yield;
      }
    });
  }

  private *matchSteps({ query, fields }: Matching, masks: Masks | null): Steps<Bitmap[]> {
    const matches: Bitmap[] = [];
    if ('features' in query) {
      for (const scope of this.scopes(fields, masks)) matches.push(yield* matchFeatures(scope, query));
      return matches;
    }
    yield* this.forEachMatcher({ query, fields }, masks, 'all', function* (matcher) {
      matches.push(yield* matcher.all(query.conditions[0]));
      return false;
    });
    return matches;
  }

  private *firstMetSteps(matching: Matching<TextConditions>, masks: Masks | null): Steps<number> {
    const { conditions } = matching.query;
    let first = conditions.length;
    yield* this.forEachMatcher(matching, masks, 'few', function* (matcher) {
      for (let at = 0; at < first; at++) if (yield* matcher.any(conditions[at])) first = at;
      return first === 0;
    });
    return first;
  }
}
