import { forEachGram, logCount } from '../../../analysis/grams.js';
import { Growing } from '../../../analysis/growing.js';
import type { Profile } from '../../../analysis/profile.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { NORM_UNITS } from '../../format.js';
import type { Corpus, Occurrences } from './corpus.js';
import { NEVER_PACKED } from './group-form.js';
import { packTable } from './packed-table.js';
import { PostingsWriter } from './postings-writer.js';
import { paddedCount, type Sections } from './sections.js';

const DIGIT_BITS = 11;
const PAUSE_MASK = 0xffff;

/** The grams of every distinct word, in word order. */
interface Grams {
  readonly features: Uint32Array;
  readonly words: Uint32Array;
  readonly weights: Uint8Array;
}

function* listGrams(profile: Profile, corpus: Corpus): Steps<Grams> {
  const features = new Growing(Uint32Array);
  const words = new Growing(Uint32Array);
  const weights = new Growing(Uint8Array);
  for (const [ordinal, word] of corpus.words.entries()) {
    forEachGram(profile, word, (feature, weight) => {
      features.push(feature);
      words.push(ordinal);
      weights.push(weight);
    });
    if (ordinal % 256 === 0) yield;
  }
  return { features: features.view(), words: words.view(), weights: weights.view() };
}

/** The positions of the keys in ascending order, by a stable radix sort. */
function* sortedOrder(keys: Uint32Array, bound: number): Steps<Uint32Array> {
  let order = keys.map((_, position) => position);
  let spare = new Uint32Array(keys.length);
  const mask = (1 << DIGIT_BITS) - 1;
  for (let shift = 0; 2 ** shift < bound; shift += DIGIT_BITS) {
    const next = new Uint32Array(mask + 2);
    for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & mask) + 1]++;
    for (let digit = 0; digit <= mask; digit++) next[digit + 1] += next[digit];
    for (let i = 0; i < keys.length; i++) {
      spare[next[(keys[order[i]] >>> shift) & mask]++] = order[i];
      if ((i & PAUSE_MASK) === 0) yield;
    }
    [order, spare] = [spare, order];
  }
  return order;
}

/** Sums the occurrences of the words that share a feature. */
class FeaturePostings {
  /** By field row and document, as the scales are. */
  readonly squares: Float64Array;
  private readonly counts: Uint32Array;
  private readonly touched: Uint32Array;
  private touchedCount = 0;
  private readonly rowStarts: number[] = [];

  constructor(
    corpus: Corpus,
    private readonly occurrences: Occurrences,
  ) {
    const stride = paddedCount(corpus.documentCount);
    for (const [row, field] of corpus.fields.entries()) this.rowStarts[field] = row * stride;
    this.counts = new Uint32Array(corpus.fields.length * stride);
    this.touched = new Uint32Array(this.counts.length + 1);
    this.squares = new Float64Array(this.counts.length);
  }

  addWord(word: number, weight: number): void {
    const { starts, places } = this.occurrences;
    const { counts, touched, rowStarts } = this;
    let { touchedCount } = this;
    for (let at = starts[word], end = starts[word + 1]; at < end; at++) {
      const cell = rowStarts[places[at] >>> 16] + (places[at] & 0xffff);
      if (counts[cell] === 0) touched[touchedCount++] = places[at];
      counts[cell] += weight;
    }
    this.touchedCount = touchedCount;
  }

  writeTo(writer: PostingsWriter): void {
    const { counts, touched, rowStarts, squares } = this;
    for (let i = 0; i < this.touchedCount; i++) {
      const cell = rowStarts[touched[i] >>> 16] + (touched[i] & 0xffff);
      const value = logCount(counts[cell]);
      squares[cell] += Math.floor(value * value * NORM_UNITS + 0.5);
      writer.add(touched[i], counts[cell]);
      counts[cell] = 0;
    }
    this.touchedCount = 0;
    writer.endList();
  }
}

/** One posting list for each feature. Grams are hashed once for each distinct word, not for each occurrence. */
export function* paperPostings(profile: Profile, corpus: Corpus, occurrences: Occurrences): Steps<Sections> {
  const grams = yield* listGrams(profile, corpus);
  const order = yield* sortedOrder(grams.features, profile.dimension);
  const writer = new PostingsWriter(corpus.documentCount, NEVER_PACKED);
  const postings = new FeaturePostings(corpus, occurrences);
  const features = new Growing(Uint32Array);
  for (let at = 0; at < order.length; ) {
    const feature = grams.features[order[at]];
    for (; at < order.length && grams.features[order[at]] === feature; at++) {
      postings.addWord(grams.words[order[at]], grams.weights[order[at]]);
    }
    postings.writeTo(writer);
    features.push(feature);
    if (features.length % 16 === 0) yield;
  }
  const scales = new Float32Array(postings.squares.map((sum) => (sum > 0 ? 1 / Math.sqrt(sum / NORM_UNITS) : 0)));
  return {
    scales,
    features: features.view(),
    postingOffsets: packTable(writer.offsets.view()),
    postings: writer.bytes.view(),
  };
}
