import { FIRST_WORD, LONG_TOKEN } from '../../../analysis/constants.js';
import { longToken } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { VectorSpace } from '../../vectors.js';
import type { WordModel } from '../../word-model.js';
import type { Corpus } from '../segment/corpus.js';

const UNKNOWN = -2;
const UNITS_PER_STEP = 1024;

/** Gives each document the model's vector of its words, in place of any that it had. */
export function* embedDocuments(corpus: Corpus, model: WordModel, space: VectorSpace): Steps<void> {
  const { tokenOffsets, tokens, vectors } = corpus;
  const units = tokens.items;
  const rows = new Int32Array(FIRST_WORD + corpus.words.length).fill(UNKNOWN).fill(-1, 0, FIRST_WORD);
  vectors.length = 0;
  for (let document = 0, unpaused = 0; document < corpus.documentCount; document++) {
    const counts = new Map<number, number>();
    for (let at = tokenOffsets[document]; at < tokenOffsets[document + 1]; at++) {
      const token = units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at]);
      if (rows[token] === UNKNOWN) rows[token] = model.rowOf(corpus.wordOfToken(token));
      if (rows[token] >= 0) counts.set(rows[token], (counts.get(rows[token]) ?? 0) + 1);
      if (++unpaused % UNITS_PER_STEP === 0) yield;
    }
    vectors.append(model.embed(counts, space));
    if (++unpaused % UNITS_PER_STEP === 0) yield;
  }
}
