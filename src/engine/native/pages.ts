// Reads what the addon's `rank` gives; see `finish` in native/binding/search_calls.cc.
import { corrupt } from '../../errors.js';
import type { Steps } from '../../scheduling/pacing.js';
import { inSteps } from '../../scheduling/steps.js';
import type { Ranking, Scored } from '../query.js';

const HITS_PER_STEP = 16384;
const score = new Float32Array(1);
const bitsOfScore = new Uint32Array(score.buffer);

export class PageReader {
  private readonly records: unknown[];
  private nextRecord = 0;
  private next = 0;

  constructor(
    private readonly numbers: Uint32Array,
    text: string,
  ) {
    try {
      this.records = JSON.parse(text);
    } catch (error) {
      throw corrupt('A stored document', 'it cannot be parsed', error);
    }
  }

  read({ shownFrom }: Ranking): Scored[] {
    const hits: Scored[] = [];
    this.fill(hits, this.numbers[this.next++], shownFrom);
    return hits;
  }

  *readAll(rankings: readonly Ranking[]): Steps<Scored[][]> {
    const pages: Scored[][] = [];
    for (const { shownFrom } of rankings) {
      const hits: Scored[] = [];
      yield* inSteps(0, this.numbers[this.next++], HITS_PER_STEP, (_, count) => this.fill(hits, count, shownFrom));
      pages.push(hits);
    }
    return pages;
  }

  private fill(hits: Scored[], count: number, shownFrom: number): void {
    const { numbers, records } = this;
    while (hits.length < count) {
      const address = numbers[this.next++];
      bitsOfScore[0] = numbers[this.next++];
      const id = hits.length < shownFrom ? null : records[this.nextRecord++];
      const stored = hits.length < shownFrom ? null : records[this.nextRecord++];
      hits.push({ address, score: score[0], id, stored });
    }
  }
}
