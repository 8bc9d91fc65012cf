// Packs the blocks of a section into passages. A block is cut only if it is longer than a passage.
import { type SplitOptions, splitPassages, type TextPassage } from '../grounding/passages.js';
import { type Span, sentencesOf } from '../grounding/sentences.js';
import type { Block, Section } from './blocks.js';

/** A passage of a document that has headings. */
export interface DocumentPassage extends TextPassage {
  /** Without markup. It comes from the source between `start` and `end`. */
  text: string;
  /** The headings that it stands under, outermost first. */
  headings: string[];
  /** The fragment of a link to the last of those, with no `#`. It is empty before the first heading. */
  anchor: string;
}

/** How far ahead in the source the start of a piece is looked for, in pieces. */
const SEARCH_PIECES = 8;

/** Groups lines into pieces of at most `room`. A line that is longer is cut as prose is. */
function packLines(lines: readonly string[], room: number): string[] {
  const pieces: string[] = [];
  let piece = '';
  for (const line of lines) {
    const fits = piece !== '' && piece.length + 1 + line.length <= room;
    if (!fits) pieces.push(piece);
    piece = fits ? `${piece}\n${line}` : line.length <= room ? line : '';
    if (line.length > room) for (const { text } of splitPassages(line, { maxLength: room })) pieces.push(text);
  }
  return [...pieces, piece].map((text) => text.trimEnd()).filter(Boolean);
}

/** Each piece of a table starts with its header, unless that would take most of the room. */
function cut({ kind, text }: Block, options: Required<SplitOptions>): { lead: string; pieces: string[] } {
  const { maxLength } = options;
  if (kind !== 'code' && kind !== 'table')
    return { lead: '', pieces: splitPassages(text, options).map((passage) => passage.text) };
  const lines = text.split('\n');
  const lead = kind === 'table' && lines[0].length + 2 < maxLength / 2 ? `${lines.shift()}\n` : '';
  return { lead, pieces: packLines(lines, maxLength - lead.length) };
}

/** The parsers give the place of a block, and not of each word. So a piece starts where its first word is next found. */
function piecesOf(block: Block, source: string, options: Required<SplitOptions>): TextPassage[] {
  const { lead, pieces } = cut(block, options);
  const starts = [block.start];
  for (let at = 1; at < pieces.length; at++) {
    const earliest = Math.min(
      starts[at - 1] + Math.max(1, (pieces[at - 1].length - options.overlap) >>> 1),
      block.end - 1,
    );
    const ahead = source.slice(earliest, Math.min(block.end, earliest + SEARCH_PIECES * options.maxLength));
    const words = pieces[at].trimStart().slice(0, 40).split(/\s/);
    const found = words
      .map((_, dropped) => ahead.indexOf(words.slice(0, words.length - dropped).join(' ')))
      .find((place) => place >= 0);
    starts.push(earliest + (found ?? 0));
  }
  return pieces.map((text, at) => ({
    text: lead + text,
    start: starts[at],
    end: options.overlap > 0 ? Math.min(block.end, starts[at + 2] ?? block.end) : (starts[at + 1] ?? block.end),
  }));
}

/** The last whole sentences of a paragraph that fit in `room`. */
function tailOf({ kind, text }: Block, room: number): string {
  if (room <= 0 || kind === 'code' || kind === 'table') return '';
  const first: Span | undefined = [...sentencesOf(text)].find(({ start }) => text.length - start <= room);
  return first ? text.slice(first.start) : '';
}

export function passagesOf(section: Section, source: string, options: Required<SplitOptions>): DocumentPassage[] {
  const { maxLength, overlap } = options;
  const passages: TextPassage[] = [];
  /** The block that the last passage ends with, if that may go on. */
  let last: Block | undefined;
  for (const block of section.blocks) {
    const { text, start, end } = block;
    const glue = last?.kind === 'item' && block.kind === 'item' ? '\n' : '\n\n';
    const open = last && passages[passages.length - 1];
    if (text.length > maxLength) for (const piece of piecesOf(block, source, options)) passages.push(piece);
    else if (open && open.text.length + glue.length + text.length <= maxLength)
      Object.assign(open, { text: open.text + glue + text, end });
    else {
      const repeated = last ? tailOf(last, Math.min(overlap, maxLength - text.length - glue.length)) : '';
      passages.push({ text: repeated ? repeated + glue + text : text, start, end });
    }
    last = text.length > maxLength ? undefined : block;
  }
  return passages.map((passage) => ({ ...passage, headings: [...section.headings], anchor: section.anchor }));
}
