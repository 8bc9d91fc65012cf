import type { Profile } from '../../../analysis/profile.js';
import type { TokenSource } from '../../../analysis/tokens.js';
import type { Steps } from '../../../scheduling/pacing.js';
import type { Masks } from '../../engine.js';
import type { VectorSpace } from '../../vectors.js';
import type { WordModel } from '../../word-model.js';
import { writeCodes } from '../vectors/codes.js';
import { embedDocuments } from '../vectors/embedding.js';
import { writeSparseLists } from '../vectors/sparse-lists.js';
import { Corpus, IN_LEAD, STARTS_NAME } from './corpus.js';
import { CountCode } from './count-code.js';
import { writeNameList } from './name-list.js';
import { packTable } from './packed-table.js';
import { Pages } from './pages.js';
import { paperPostings } from './paper-postings.js';
import { SegmentReader } from './reader.js';
import { writeSections } from './sections.js';
import { writeSortedWords } from './sorted-words.js';
import { textPostings } from './text-postings.js';
import { packStreams } from './token-streams.js';

/** Builds a segment from new text or from old segments: a merge is the same work. */
export function* buildSegment(
  profile: Profile,
  space: VectorSpace | undefined,
  model: WordModel | undefined,
  sources: readonly TokenSource[],
  live: Masks,
): Steps<SegmentReader> {
  const corpus = yield* Corpus.gather(sources, live);
  if (model) yield* embedDocuments(corpus, model, space as VectorSpace);
  const code = new CountCode(profile);
  const marks = profile.name === 'paper' ? 0 : IN_LEAD | (code.marksNames ? STARTS_NAME : 0);
  const occurrences = yield* corpus.invert(marks);
  const searchable =
    profile.name === 'paper'
      ? yield* paperPostings(profile, corpus, occurrences)
      : {
          ...(yield* textPostings(corpus, occurrences, code)),
          ...(yield* writeNameList(corpus)),
        };
  const { documentCount, totalLength, words } = corpus;
  const bytes = yield* writeSections(
    { documentCount, totalLength, wordCount: words.length },
    {
      ...searchable,
      ...(yield* writeSortedWords(words)),
      wordTokens: packTable(corpus.wordTokens),
      tokenWords: packTable(corpus.tokenWords),
      ...(yield* packStreams(corpus)),
      vectors: corpus.vectors.view(),
      ...(space?.approximate && (yield* writeCodes(space, corpus.vectors.view(), corpus.documentCount))),
      ...(space?.precision === 'sparse' && (yield* writeSparseLists(corpus.vectors.view(), corpus.documentCount))),
      fields: new Uint32Array(corpus.fields),
    },
  );
  return new SegmentReader(Pages.inMemory(bytes));
}
