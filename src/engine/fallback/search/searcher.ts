import { Anchor, FIRST_WORD, LONG_TOKEN, MAX_FIELDS, Reach } from '../../../analysis/constants.js';
import { HASHERS } from '../../../analysis/crc.js';
import type { NameKey } from '../../../analysis/name-match.js';
import type { Profile } from '../../../analysis/profile.js';
import { longToken } from '../../../analysis/tokens.js';
import { KeyedWord } from '../../../analysis/word-keys.js';
import { fromByteString, toByteString } from '../../../platform/bytes.js';
import { runAtOnce, runPaced, type Steps } from '../../../scheduling/pacing.js';
import { countBits } from '../../bitmap.js';
import type {
  Bitmap,
  Expansion,
  FieldNumbers,
  FieldWeight,
  ListedWord,
  Masks,
  Matching,
  Ranked,
  Ranking,
  Searcher,
  SegmentRange,
  VectorQueries,
} from '../../engine.js';
import { SEGMENT_CAPACITY } from '../../format.js';
import type { VectorSpace } from '../../vectors.js';
import { CountCode } from '../segment/count-code.js';
import type { SegmentReader } from '../segment/reader.js';
import { findNearest } from '../vectors/nearest.js';
import { commonestCompletions } from './completions.js';
import { Lexicon } from './lexicon.js';
import { matchSegment } from './matcher.js';
import { NameFinder } from './name-finder.js';
import { rankPaper } from './paper-ranker.js';
import type { SegmentScope } from './scope.js';
import { type Scratch, withScratch } from './scratch.js';
import { rankText } from './text-ranker.js';
import { TopHits } from './top-hits.js';

export class FallbackSearcher implements Searcher {
  private readonly lexicons: Lexicon[];
  private readonly removedCounts: number[];

  constructor(
    private readonly profile: Profile,
    private readonly space: VectorSpace | undefined,
    private readonly segments: readonly SegmentReader[],
    private readonly live: Masks,
  ) {
    this.lexicons = segments.map((segment) => new Lexicon(segment));
    this.removedCounts = live.map((mask, position) => (mask ? segments[position].documentCount - countBits(mask) : 0));
  }

  expand(
    words: readonly string[],
    reaches: readonly number[],
    fields: FieldNumbers,
    { first, end }: SegmentRange,
  ): Expansion[] {
    return words.map((word, i) => {
      const query = this.keyed(word);
      const matches: number[] = [];
      for (let position = first; position < Math.min(end, this.lexicons.length); position++) {
        const lexicon = this.lexicons[position];
        lexicon.forEachMatch(
          query,
          reaches[i] === Reach.runs ? Reach.exact : reaches[i],
          (ordinal, { shared, anchors, length }) => {
            const { documents, occurrences } = this.segments[position].statisticsOf(ordinal);
            // Most words begin with a very common one, whose live documents would take long to count.
            const most = reaches[i] === Reach.beginnings ? 1 : documents;
            const hasEnough = !fields && documents - most >= this.removedCounts[position];
            const holders = hasEnough
              ? most
              : Math.min(most, lexicon.countHolders(ordinal, this.live[position], fields));
            matches.push(position, ordinal, shared, anchors, length, documents, occurrences, holders, 1);
          },
        );
        const run = reaches[i] === Reach.runs && lexicon.longerWords(query.bytes, this.live[position], fields);
        if (!run || run.words <= 0) continue;
        const { documents, occurrences, holders } = run;
        matches.push(position, run.first, query.length, Anchor.start, 0, documents, occurrences, holders, run.words);
      }
      return new Uint32Array(matches);
    });
  }

  textsOf(places: readonly number[]): string[] {
    const texts: string[] = [];
    for (let at = 0; at < places.length; at += 2)
      texts.push(fromByteString(this.segments[places[at]].word(places[at + 1])));
    return texts;
  }

  hasName(key: NameKey, fields: readonly FieldWeight[]): boolean {
    return this.scopes(fields, null).some((scope) => {
      const names = new NameFinder(scope, [key]);
      return [...names.candidates().keys()].some((document) => names.scoreOf(document) > 0);
    });
  }

  listWords(
    word: string,
    nearness: number,
    masks: Masks | null,
    fields: FieldNumbers,
    { first, end }: SegmentRange,
  ): ListedWord[] {
    const query = this.keyed(word);
    return this.lexicons.slice(first, end).flatMap((lexicon, at) =>
      lexicon.near(query, nearness).flatMap((ordinal) => {
        const position = first + at;
        const documents = lexicon.countHolders(ordinal, (masks ?? this.live)[position], fields);
        return documents > 0 ? [{ word: fromByteString(this.segments[position].word(ordinal)), documents }] : [];
      }),
    );
  }

  complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]> {
    return runPaced(commonestCompletions(this.segments, masks ?? this.live, this.live, toByteString(prefix), limit));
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

  rankSync(rankings: readonly Ranking[], masks: Masks | null): Ranked[] {
    return runAtOnce(withScratch((scratch) => this.rankSteps(rankings, masks, scratch)));
  }

  rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Ranked[]> {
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

  release(): void {
    // It holds nothing that the garbage collector cannot see.
  }

  private keyed(word: string): KeyedWord {
    return new KeyedWord(toByteString(word), HASHERS[this.profile.hash]);
  }

  private scopes(fields: readonly FieldWeight[], masks: Masks | null, factors?: Ranking['factors']): SegmentScope[] {
    const countCode = new CountCode(this.profile);
    return this.segments.map((segment, position) => ({
      segment,
      position,
      mask: (masks ?? this.live)[position],
      fields,
      countCode,
      factors: factors?.[position],
    }));
  }

  private *rankSteps(rankings: readonly Ranking[], masks: Masks | null, scratch: Scratch): Steps<Ranked[]> {
    const results: Ranked[] = [];
    for (const { query, fields, limit, factors } of rankings) {
      const top = new TopHits(limit);
      for (const scope of limit > 0 ? this.scopes(fields, masks, factors) : []) {
        yield* 'features' in query ? rankPaper(scope, query, top, scratch) : rankText(scope, query, top, scratch);
        yield;
      }
      results.push(top.ranked());
    }
    return results;
  }

  private *matchSteps({ condition, fields }: Matching, masks: Masks | null): Steps<Bitmap[]> {
    const matches: Bitmap[] = [];
    for (const scope of this.scopes(fields, masks)) {
      matches.push(yield* matchSegment(scope, condition));
      yield;
    }
    return matches;
  }
}
