// A document's token stream as a segment holds it: its number of units, a bit for each that is set if it takes two bytes,
// and then the bytes. Each unit is less `FIRST_WORD`, modulo 2^16, so the 256 commonest words take one byte.
import { FIRST_WORD, LONG_TOKEN } from '../../../analysis/constants.js';
import { Growing } from '../../../analysis/growing.js';
import { longToken } from '../../../analysis/tokens.js';
import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { STREAM_PADDING } from '../../format.js';
import type { Corpus } from './corpus.js';
import { MAX_NUMBER_BYTES, NumberReader, writeNumber } from './numbers.js';
import { packTable } from './packed-table.js';
import type { Pages } from './pages.js';
import type { Sections } from './sections.js';

/** Gives each word of a document its token by frequency, and returns how many units that takes. */
function rankUnits({ tokens, tokenOffsets, rankedTokens }: Corpus, document: number, ranked: Uint16Array): number {
  const units = tokens.items;
  let count = 0;
  for (let at = tokenOffsets[document], end = tokenOffsets[document + 1]; at < end; at++) {
    const token = rankedTokens[units[at] < LONG_TOKEN ? units[at] : longToken(units[at], units[++at])];
    if (token >= LONG_TOKEN) ranked[count++] = LONG_TOKEN + (token >>> 16);
    ranked[count++] = token;
  }
  return count;
}

function packUnits(units: Uint16Array, count: number, streams: Growing<Uint8Array>): void {
  const bytes = streams.reserve(MAX_NUMBER_BYTES + count * 3);
  let widths = writeNumber(bytes, streams.length, count);
  let out = widths + ((count + 7) >>> 3);
  for (let first = 0; first < count; first += 8) {
    let bits = 0;
    for (let at = first, end = Math.min(first + 8, count); at < end; at++) {
      const value = (units[at] - FIRST_WORD) & 0xffff;
      // Without a branch, which would be hard to predict.
      const isWide = (0xff - value) >>> 31;
      bytes[out] = value;
      bytes[out + 1] = value >>> 8;
      out += 1 + isWide;
      bits |= isWide << (at - first);
    }
    bytes[widths++] = bits;
  }
  streams.length = out;
}

export function* packStreams(corpus: Corpus): Steps<Sections> {
  const streams = new Growing(Uint8Array);
  streams.reserve(corpus.tokens.length * 2);
  const ranked = new Growing(Uint16Array);
  const offsets = new Uint32Array(corpus.documentCount + 1);
  yield* corpus.forEachDocument((document) => {
    const units = ranked.reserve((corpus.tokenOffsets[document + 1] - corpus.tokenOffsets[document]) * 2);
    packUnits(units, rankUnits(corpus, document, units), streams);
    offsets[document + 1] = streams.length;
  });
  streams.append(new Uint8Array(STREAM_PADDING));
  return { tokenOffsets: packTable(offsets), tokens: streams.view() };
}

const unpacked = new Growing(Uint16Array);

/** The bytes between the two positions must be safe to read. The units last until the next call. */
export function unpackStream(pages: Pages, start: number, end: number): Uint16Array {
  const head = new NumberReader(pages, start, end);
  const count = head.readNumber();
  const widths = head.position;
  let from = widths + Math.ceil(count / 8);
  if (from + count > end) throw corrupt(pages.name, 'a token stream is cut short');
  const { bytes } = pages;
  const units = unpacked.reserve(count);
  for (let at = 0, bits = 0; at < count; at++, bits >>>= 1) {
    if ((at & 7) === 0) bits = bytes[widths + (at >>> 3)];
    units[at] = (bytes[from] | ((bytes[from + 1] << 8) & -(bits & 1))) + FIRST_WORD;
    from += 1 + (bits & 1);
  }
  if (from !== end) throw corrupt(pages.name, 'a token stream has the wrong length');
  return units.subarray(0, count);
}
