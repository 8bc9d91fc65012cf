import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkGrounding, splitPassages } from '../../src/index.js';
import { expectFailure, seeded } from '../support/index.js';
import { mixedText } from '../support/texts.js';

describe('checkGrounding', () => {
  const SOURCES = [
    'The bridge opened in 1932 and carries 160,000 vehicles a day.',
    'Marie Keller designed its 3.5 km approach road.',
  ];
  const unsupportedIn = (answer, sources = SOURCES) =>
    checkGrounding(answer, sources).sentences.flatMap(({ unsupported }) =>
      unsupported.map(({ start, end }) => answer.slice(start, end)),
    );

  it('scores each sentence, and names its source', () => {
    const answer = 'Marie Keller designed its approach road. The bridge opened in 1932. Penguins adore jazz.';
    const { score, sentences } = checkGrounding(answer, SOURCES);
    expect(sentences.map(({ source }) => source)).toEqual([1, 0, null]);
    expect(sentences[1]).toEqual({ start: 41, end: 67, score: 1, source: 0, unsupported: [] });
    expect(sentences[2].score).toBe(0);
    expect(score).toBeGreaterThan(0.5);
  });

  it.each([
    ['The bridge opened in 1933.', ['1933']],
    ['Maria Keller designed its approach road.', ['Maria']],
    ['Marie Kellerman designed its approach road.', ['Kellerman']],
    ['Marie Keller designed its 5.3 km approach road.', ['5.3']],
    ['The bridge carries 160 vehicles a day.', ['160']],
    ['1. Marie Keller designed its 3.5km approach road [2].', []],
    ['Bridges carry 160000 vehicles each day.', []],
  ])('in %j finds %j unsupported', (answer, spans) => expect(unsupportedIn(answer)).toEqual(spans));

  it('works in a script with no spaces', () => {
    expect(unsupportedIn('大桥于1933年通车。', ['这座大桥于1932年通车。'])).toEqual(['1933']);
  });

  it('scores nothing as 0, and refuses bad input', async () => {
    expect([checkGrounding('', SOURCES), checkGrounding('Word.', []).score]).toEqual([{ score: 0, sentences: [] }, 0]);
    await expectFailure(() => checkGrounding('a', 'source'), 'INVALID_OPTION', /array/);
    await expectFailure(() => checkGrounding('a', ['a'.repeat(2 ** 22)]), 'LIMIT_EXCEEDED');
  });
});

describe('splitPassages', () => {
  const split = (text, options) => splitPassages(text, options).map((passage) => passage.text);

  it('packs whole sentences, and repeats those that fit the overlap', () => {
    const text = 'One is here. Dr. Two is\r\nwrapped. Three! Four is last.';
    expect(split(text, { maxLength: 28 })).toEqual(['One is here.', 'Dr. Two is\r\nwrapped. Three!', 'Four is last.']);
    expect(split(text, { maxLength: 28, overlap: 8 }).at(-1)).toBe('Three! Four is last.');
    expect(split('今天下雨。明天晴。', { maxLength: 6 })).toEqual(['今天下雨。', '明天晴。']);
  });

  it('loses no text, splits no character, and keeps to the length', () => {
    const property = fc.property(
      mixedText,
      fc.integer({ min: 2, max: 60 }),
      fc.nat(59),
      (given, maxLength, overlap) => {
        const text = given.toWellFormed();
        let covered = 0;
        for (const { text: passage, start, end } of splitPassages(text, { maxLength, overlap: overlap % maxLength })) {
          expect([passage, text.slice(covered, start).trim()]).toEqual([text.slice(start, end), '']);
          expect(
            passage.length <= maxLength && passage.isWellFormed() && end > covered && covered - start <= overlap,
          ).toBe(true);
          covered = end;
        }
        expect(text.slice(covered).trim()).toBe('');
      },
    );
    fc.assert(property, seeded(300));
  });

  it('finds the sentences of a long text', () => {
    expect(new Set(split('This is a sentence. '.repeat(20_000), { maxLength: 30 }))).toEqual(
      new Set(['This is a sentence.']),
    );
  });
});

describe('citations', () => {
  const SOURCES = ['The bridge opened in 1932.', 'Set server.port to change where it listens.'];
  const miscitedIn = (answer) =>
    checkGrounding(answer, SOURCES).sentences.flatMap(({ miscited = [] }) =>
      miscited.map(({ start, end }) => answer.slice(start, end)),
    );

  it.each([
    '[Source 1]',
    '【1】',
    '【1†bridge.md】',
    '[^1]',
    '(source 1)',
    '[1](https://a.example/b.c)',
    '([guide](a.md))',
  ])('passes over %s', (marker) => {
    for (const answer of [`The bridge opened in 1932 ${marker}.`, `The bridge opened in 1932. ${marker}`]) {
      expect(checkGrounding(answer, SOURCES)).toMatchObject({ score: 1, sentences: [{ unsupported: [] }] });
      expect(miscitedIn(answer)).toEqual([]);
    }
  });

  it('reports one that points at the wrong source, or at none', () => {
    expect(miscitedIn('The bridge opened in 1932 [2]. Set server.port to change it [2].')).toEqual(['[2]']);
    expect(miscitedIn('The bridge opened in 1932 [1], so set server.port [2] [Source 9].')).toEqual(['[Source 9]']);
  });

  it('takes no subscript for one, and no name in a link', () => {
    expect(checkGrounding('Use items[0] first.', ['Use items[0] first.']).sentences[0]).not.toHaveProperty('miscited');
    expect(checkGrounding('It is argv[2] here.', ['It is argv[1] here.']).score).toBeLessThan(0.6);
    expect(checkGrounding('Set [server.portNumber](https://a.example) to change it.', SOURCES).score).toBeLessThan(0.5);
  });

  it('backs an identifier only by the same one', () => {
    const scoreOf = (name) => checkGrounding(`Set ${name} to change where it listens.`, SOURCES).score;
    expect(scoreOf('server.port')).toBe(1);
    expect(scoreOf('server.portNumber')).toBeLessThan(0.5);
  });
});
