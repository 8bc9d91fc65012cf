import type { Steps } from '../../../scheduling/pacing.js';
import { LEAST_PACKED } from '../../format.js';
import { scaleOf } from '../../scoring.js';
import { type Corpus, IN_LEAD, type Occurrences, STARTS_NAME } from './corpus.js';
import type { CountCode } from './count-code.js';
import { packTable } from './packed-table.js';
import { PostingsWriter } from './postings-writer.js';
import { paddedCount, type Sections } from './sections.js';

const MARKS = IN_LEAD | STARTS_NAME;
const [WORDS_PER_STEP, PLACES_PER_STEP] = [512, 16384];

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

/** Writes the lists of the words from `first` on for one step, and returns the next word. */
function writeSome(writer: PostingsWriter, { starts, places }: Occurrences, first: number, code: CountCode): number {
  const end = Math.min(first + WORDS_PER_STEP, starts.length - 1);
  let word = first;
  for (; word < end && starts[word] - starts[first] < PLACES_PER_STEP; word++)
    writePostings(writer, places, starts[word], starts[word + 1], code);
  return word;
}

function writeScales(lengths: Uint32Array, scales: Float32Array): void {
  for (let document = 0; document < lengths.length; document++) {
    if (lengths[document] > 0) scales[document] = scaleOf(lengths[document]);
  }
}

/** One posting list for each word, which starts with its numbers of documents and of occurrences. */
export function* textPostings(corpus: Corpus, occurrences: Occurrences, code: CountCode): Steps<Sections> {
  const writer = new PostingsWriter(corpus.documentCount, LEAST_PACKED);
  for (let word = 0; word < corpus.words.length; word = writeSome(writer, occurrences, word, code)) yield;
  const stride = paddedCount(corpus.documentCount);
  const scales = new Float32Array(corpus.fields.length * stride);
  for (const [row, field] of corpus.fields.entries()) {
    writeScales(corpus.lengths[field] as Uint32Array, scales.subarray(row * stride));
    yield;
  }
  return { scales, postingOffsets: packTable(writer.offsets.view()), postings: writer.bytes.view() };
}
