import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { snippet } from '../../src/index.js';
import { seeded } from '../support/index.js';

const FAMILY = '👨‍👩‍👧‍👦';
const BRACKETS = { before: '[', after: ']', escape: (text) => text };

const hitOf = (text, highlights) => ({ id: 0, score: 1, document: { text }, highlights: { text: highlights } });
const rangesOf = (text, pattern, path) =>
  Array.from(text.matchAll(pattern), ({ 0: { length }, index }) => ({ start: index, end: index + length, path }));

/** The snippet of a text, or of a list of texts, in which each match of the pattern is a highlight. */
function snippetOf(text, pattern, length) {
  const highlights = Array.isArray(text)
    ? text.flatMap((item, at) => rangesOf(item, pattern, ['text', at]))
    : rangesOf(text, pattern, ['text']);
  return snippet(hitOf(text, highlights), 'text', { ...BRACKETS, length });
}

describe('graphemes', () => {
  it.each([
    ['a joined emoji', FAMILY],
    ['a flag', '🇩🇪'],
    ['a skin tone', '👍🏽'],
    ['a combining accent', 'e\u0301'],
    ['a Devanagari syllable', 'कि'],
    ['Hangul letters', '한'.normalize('NFD')],
    ['a letter under a hundred accents', `z${'\u0301'.repeat(100)}`],
  ])('keeps %s whole at both cuts', (_, grapheme) => {
    const text = `${grapheme.repeat(200)}fox${grapheme.repeat(200)}`;
    for (let length = 3; length < 400; length += 7) {
      expect(snippetOf(text, /fox/g, length).replaceAll(grapheme, '')).toBe('…[fox]…');
    }
  });

  it('marks the whole of a joined emoji, once', () => {
    expect(snippetOf(`our ${FAMILY} trip`, /👩|👧/gu, 160)).toBe(`our [${FAMILY}] trip`);
  });

  it('shows nothing of a grapheme that is longer than the snippet', () => {
    expect(snippetOf(FAMILY, /👩/gu, 5)).toBe('…');
  });

  it('cuts and marks any text only where a segmenter of the whole text does, within the length', () => {
    const unit = fc.constantFrom(...'ab 漢ก้कि्ष\r\n\u0301\u200d\u0600\u1112\u1161가👩🏽🇩🇪', FAMILY);
    const text = fc.array(unit, { maxLength: 120, size: 'max' }).map((units) => units.join(''));
    const pattern = fc.constantFrom(/a/g, /👩/gu, /🇪/gu, /\u0301/g, /b.{0,9}/gsu, /none/g);
    const property = fc.property(text, pattern, fc.integer({ min: 1, max: 90 }), (text, pattern, length) => {
      const edges = [...Array.from(new Intl.Segmenter().segment(text), ({ index }) => index), text.length];
      const pieces = snippetOf(text, pattern, length).replaceAll('…', '').split(/[[\]]/);
      const shown = pieces.join('');
      const isOnEdges = (start) =>
        pieces.every((_, at) => edges.includes(start + pieces.slice(0, at + 1).join('').length));
      expect(shown.length).toBeLessThanOrEqual(length);
      expect(edges.some((start) => text.startsWith(shown, start) && isOnEdges(start))).toBe(true);
    });
    fc.assert(property, seeded(500));
  });
});

describe('phrases', () => {
  const filler = ' filler'.repeat(30);

  it.each([
    ['denser words', `tea tea tea tea${filler} cold brew${filler}`, /cold brew|tea/g, '[cold brew]'],
    ['denser hyphenated words', `wi-fi wi-fi wi-fi${filler} cold brew${filler}`, /cold brew|wi-fi/g, '[cold brew]'],
    ['words in other items', ['tea tea tea', 'none', 'a cold brew'], /cold brew|tea/g, 'a [cold brew]'],
    ['denser words, with no spaces', `茶と茶と茶${'。'.repeat(99)}東京の夜`, /東京の夜|茶/g, '[東京の夜]'],
    ['a phrase with fewer words near', `cold brew${filler} cold brew tea`, /cold brew|tea/g, '[cold brew] [tea]'],
  ])('holds a phrase in preference to %s', (_, text, pattern, expected) => {
    expect(snippetOf(text, pattern, 40)).toContain(expected);
  });

  it('takes a contraction for one word', () => {
    expect(snippetOf(`don't${filler} tea tea`, /don't|tea/g, 40)).toContain('[tea] [tea]');
  });

  it('shows the start of a phrase that is too long', () => {
    expect(snippetOf(`tea tea${filler} cold brew coffee pot`, /cold.*|tea/g, 9)).toBe('…[cold brew]…');
  });
});

describe('300,000 highlights', () => {
  it('finds the one phrase among them', () => {
    expect(snippetOf(`${'tea '.repeat(300_000)}cold brew`, /cold brew|tea/g, 17)).toBe('…[tea] [tea] [cold brew]');
  });

  it('marks them all when the length allows', () => {
    const text = '茶と'.repeat(300_000);
    expect(snippetOf(text, /茶/g, text.length) === '[茶]と'.repeat(300_000)).toBe(true);
  });
});
