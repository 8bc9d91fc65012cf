import type { Steps } from '../../../scheduling/pacing.js';
import { scaleOf } from '../../scoring.js';
import { type Corpus, IN_LEAD, type Occurrences } from './corpus.js';
import { PostingsWriter } from './postings-writer.js';
import { paddedCount, type Sections } from './sections.js';

/** A group's count is twice the word's, plus one if the word is in the lead. */
function writePostings(writer: PostingsWriter, places: Uint32Array, start: number, end: number): void {
  let documents = 0;
  for (let at = start, previous = -1; at < end; ) {
    const first = at;
    const place = places[at] & ~IN_LEAD;
    while (at < end && (places[at] & ~IN_LEAD) === place) at++;
    writer.add(place, (at - first) * 2 + (places[first] === place ? 0 : 1));
    if ((place & 0xffff) !== previous) documents++;
    previous = place & 0xffff;
  }
  writer.writeNumber(documents);
  writer.writeNumber(end - start);
  writer.endList();
}

/** One posting list for each word, which starts with its numbers of documents and of occurrences. */
export function* textPostings(corpus: Corpus, { starts, places }: Occurrences): Steps<Sections> {
  const writer = new PostingsWriter(corpus.documentCount);
  for (let word = 0; word < corpus.words.length; word++) {
    writePostings(writer, places, starts[word], starts[word + 1]);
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
  return { scales, postingOffsets: writer.offsets.view(), postings: writer.bytes.view() };
}
