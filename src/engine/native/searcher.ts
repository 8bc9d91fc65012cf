import { joinViews } from '../../platform/views.js';
import { runPaced } from '../../scheduling/pacing.js';
import type { Bitmap, Holding, ListedWord, Masks, Ranked, Searcher, VectorQueries } from '../engine.js';
import { Answers, type Questions } from '../lookup.js';
import type { FieldWeight, Matching, Ranking, Scored, TextConditions } from '../query.js';
import type { Addon, Answer, Handle, ScanShape } from './addon.js';
import { guarded, guardedLater, rethrow } from './failures.js';
import { PageReader } from './pages.js';
import { writeMatching, writeQuestions, writeRankings } from './plan-writer.js';

/** Splits an array in which each list follows its number of items. */
function split<List extends Float64Array | Uint32Array>(all: List, itemSize: number): List[] {
  const lists: List[] = [];
  for (let at = 0; at < all.length; at += 1 + all[at] * itemSize) {
    lists.push(all.subarray(at + 1, at + 1 + all[at] * itemSize) as List);
  }
  return lists;
}

function listedOf(list: string): ListedWord[] {
  const items = list.split(' ');
  const words: ListedWord[] = [];
  for (let at = 0; at + 1 < items.length; at += 2) words.push({ word: items[at], documents: Number(items[at + 1]) });
  return words;
}

const shapeOf = ({ limit, least, effort }: VectorQueries, threads: number): ScanShape => [
  limit,
  least,
  effort,
  threads,
];

const ANY_NUMBER = Number.MAX_SAFE_INTEGER;
/** A boost is used again and again, so the addon keeps its copy for as long as the factors live. */
const copiedFactors = new WeakMap<Float32Array, Handle>();

/** A list of words comes back as one string, with a space after each. No word holds a space. */
export class NativeSearcher implements Searcher {
  constructor(
    private readonly addon: Addon,
    private readonly handle: Handle,
    private readonly quota: Handle,
    private readonly threads: number,
    /** What the addon's searcher points into. */
    readonly kept: unknown,
  ) {}

  lookUpSync(questions: Questions, holding: Holding, mostWords: number): Answers | undefined {
    const plan = writeQuestions(questions, holding);
    let answer: Answer | string | undefined;
    try {
      answer = this.addon.lookUp(this.handle, plan, holding.masks, null, Math.min(mostWords, ANY_NUMBER));
    } catch (error) {
      rethrow(error);
    }
    if (typeof answer === 'string') return new Answers(plan, answer, questions.names.length);
    return answer && new Answers(answer.numbers, answer.text, questions.names.length);
  }

  async lookUp(questions: Questions, holding: Holding): Promise<Answers> {
    const { numbers, text } = await guardedLater(() =>
      this.addon.lookUp(this.handle, writeQuestions(questions, holding), holding.masks, this.quota, ANY_NUMBER),
    );
    return new Answers(numbers, text, questions.names.length);
  }

  textsOf(ids: readonly number[]): string[] {
    return guarded(() => this.addon.textsOf(this.handle, new Uint32Array(ids))).split(' ', ids.length);
  }

  async complete(prefix: string, limit: number, masks: Masks | null): Promise<ListedWord[]> {
    const most = Math.min(limit, ANY_NUMBER);
    return listedOf(await guardedLater(() => this.addon.complete(this.handle, prefix, most, masks, this.quota)));
  }

  wordsAt(address: number, fields: readonly FieldWeight[]): string[] {
    const numbers = Uint8Array.from(fields, ({ field }) => field);
    return guarded(() => this.addon.wordsAt(this.handle, address, numbers))
      .split(' ')
      .slice(0, -1);
  }

  rankSync(ranking: Ranking, masks: Masks | null): Scored[] {
    const plan = writeRankings([ranking]);
    let answer: Answer | string;
    try {
      answer = this.addon.rank(this.handle, plan, masks, null, ranking.factors ? this.factorsOf([ranking]) : null);
    } catch (error) {
      rethrow(error);
    }
    const page =
      typeof answer === 'string' ? new PageReader(plan, answer) : new PageReader(answer.numbers, answer.text);
    return page.read(ranking);
  }

  async rank(rankings: readonly Ranking[], masks: Masks | null): Promise<Scored[][]> {
    const { numbers, text } = await guardedLater(() =>
      this.addon.rank(this.handle, writeRankings(rankings), masks, this.quota, this.factorsOf(rankings)),
    );
    return runPaced(new PageReader(numbers, text).readAll(rankings));
  }

  nearestSync(queries: VectorQueries, masks: Masks | null): Ranked[] {
    return split(
      guarded(() => this.addon.nearest(this.handle, joinViews(queries.rows), masks, null, ...shapeOf(queries, 1))),
      2,
    );
  }

  async nearest(queries: VectorQueries, masks: Masks | null): Promise<Ranked[]> {
    return split(
      await guardedLater(() =>
        this.addon.nearest(this.handle, joinViews(queries.rows), masks, this.quota, ...shapeOf(queries, this.threads)),
      ),
      2,
    );
  }

  matchSync(matching: Matching, masks: Masks | null): Bitmap[] {
    return split(
      guarded(() => this.addon.match(this.handle, writeMatching(matching), masks, null)),
      1,
    );
  }

  async match(matching: Matching, masks: Masks | null): Promise<Bitmap[]> {
    return split(
      await guardedLater(() => this.addon.match(this.handle, writeMatching(matching), masks, this.quota)),
      1,
    );
  }

  firstMetSync(matching: Matching<TextConditions>, masks: Masks | null): number {
    return guarded(() => this.addon.firstMet(this.handle, writeMatching(matching), masks, null));
  }

  firstMet(matching: Matching<TextConditions>, masks: Masks | null): Promise<number> {
    return guardedLater(() => this.addon.firstMet(this.handle, writeMatching(matching), masks, this.quota));
  }

  release(): void {
    this.addon.release(this.handle);
  }

  /** In the order in which `writeRankings` numbers them. */
  private factorsOf(rankings: readonly Ranking[]): Handle[] {
    const handles: Handle[] = [];
    for (const { factors } of rankings) {
      for (const ofSegment of factors?.boosts ?? []) {
        const handle = copiedFactors.get(ofSegment) ?? this.addon.createFactors(ofSegment);
        copiedFactors.set(ofSegment, handle);
        handles.push(handle);
      }
    }
    return handles;
  }
}
