import type { Profile } from '../../../analysis/profile.js';
import type { TokenSource } from '../../../analysis/tokens.js';
import { bytesOfByteString, joinBytes } from '../../../platform/bytes.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { HEAVY_STEP, inSteps } from '../../../scheduling/steps.js';
import type { Masks } from '../../engine.js';
import type { VectorSpace } from '../../vectors.js';
import { writeCodes } from '../vectors/codes.js';
import { writeSparseLists } from '../vectors/sparse-lists.js';
import { Corpus, IN_LEAD, STARTS_NAME } from './corpus.js';
import { CountCode } from './count-code.js';
import { writeKeyTable } from './key-table.js';
import { writeNameList } from './name-list.js';
import { packTable } from './packed-table.js';
import { Pages } from './pages.js';
import { paperPostings } from './paper-postings.js';
import { SegmentReader } from './reader.js';
import { type Sections, writeSections } from './sections.js';
import { textPostings } from './text-postings.js';
import { packStreams } from './token-streams.js';
import { writeWordSamples } from './word-samples.js';

function offsetsOf(words: readonly string[]): Uint32Array {
  const offsets = new Uint32Array(words.length + 1);
  for (let ordinal = 0; ordinal < words.length; ordinal++)
    offsets[ordinal + 1] = offsets[ordinal] + words[ordinal].length;
  return offsets;
}

function* writeWordList({ words, wordTokens, tokenWords }: Corpus): Steps<Sections> {
  const sections: Sections = { wordSamples: writeWordSamples(words), wordOffsets: packTable(offsetsOf(words)) };
  yield;
  sections.wordTokens = packTable(wordTokens);
  sections.tokenWords = packTable(tokenWords);
  const parts: Uint8Array[] = [];
  yield* inSteps(0, words.length, HEAVY_STEP, (from, to) =>
    parts.push(bytesOfByteString(words.slice(from, to).join(''))),
  );
  return { ...sections, wordBytes: joinBytes(parts) };
}

/** Builds a segment from new text or from old segments: a merge is the same work. */
export function* buildSegment(
  profile: Profile,
  space: VectorSpace | undefined,
  sources: readonly TokenSource[],
  live: Masks,
): Steps<SegmentReader> {
  const corpus = yield* Corpus.gather(sources, live);
  const code = new CountCode(profile);
  const marks = profile.name === 'paper' ? 0 : IN_LEAD | (code.marksNames ? STARTS_NAME : 0);
  const occurrences = yield* corpus.invert(marks);
  const searchable =
    profile.name === 'paper'
      ? yield* paperPostings(profile, corpus, occurrences)
      : {
          ...(yield* textPostings(corpus, occurrences, code)),
          ...(yield* writeKeyTable(profile, corpus.words)),
          ...(yield* writeNameList(corpus)),
        };
  const bytes = yield* writeSections(corpus, {
    ...searchable,
    ...(yield* writeWordList(corpus)),
    ...(yield* packStreams(corpus)),
    vectors: corpus.vectors.view(),
    ...(space?.approximate && (yield* writeCodes(space, corpus.vectors.view(), corpus.documentCount))),
    ...(space?.precision === 'sparse' && (yield* writeSparseLists(corpus.vectors.view(), corpus.documentCount))),
    fields: new Uint32Array(corpus.fields),
  });
  return new SegmentReader(Pages.inMemory(bytes));
}
