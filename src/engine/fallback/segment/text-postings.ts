import type { Steps } from '../../../scheduling/pacing.js';
import { LEAST_PACKED } from '../../format.js';
import { scaleOf } from '../../scoring.js';
import { type Corpus, IN_LEAD, type Occurrences, STARTS_NAME } from './corpus.js';
import type { CountCode } from './count-code.js';
import { packTable } from './packed-table.js';
import { PostingsWriter } from './postings-writer.js';
import { paddedCount, type Sections } from './sections.js';

const MARKS = IN_LEAD | STARTS_NAME;

function writePostings(writer: PostingsWriter, places: Uint32Array, start: number, end: number, code: CountCode): void {
  let documents = 0;
  for (let at = start, previous = -1; at < end; ) {
    const first = at;
    const place = places[at] & ~MARKS;
    let marks = 0;
    while (at < end && (places[at] & ~MARKS) === place) marks |= places[at++];
    writer.add(place, code.pack(at - first, (marks & IN_LEAD) !== 0, (marks & STARTS_NAME) !== 0));
    if ((place & 0xffff) !== previous) documents++;
    previous = place & 0xffff;
  }
  writer.writeStatistics(documents, end - start);
  writer.endList();
}

/** One posting list for each word, which starts with its numbers of documents and of occurrences. */
export function* textPostings(corpus: Corpus, { starts, places }: Occurrences, code: CountCode): Steps<Sections> {
  const writer = new PostingsWriter(corpus.documentCount, LEAST_PACKED);
  for (let word = 0; word < corpus.words.length; word++) {
    writePostings(writer, places, starts[word], starts[word + 1], code);
    if (word % 256 === 0 || starts[word + 1] - starts[word] > 4096) yield;
  }
  const stride = paddedCount(corpus.documentCount);
  const scales = new Float32Array(corpus.fields.length * stride);
  for (const [row, field] of corpus.fields.entries()) {
    const lengths = corpus.lengths[field] as Uint32Array;
    for (let document = 0; document < lengths.length; document++) {
      if (lengths[document] > 0) scales[row * stride + document] = scaleOf(lengths[document]);
    }
    yield;
  }
  return { scales, postingOffsets: packTable(writer.offsets.view()), postings: writer.bytes.view() };
}
