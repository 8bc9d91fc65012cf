import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TEXT_ANALYSER_1, TEXT_ANALYSER_2, TEXT_ANALYSER_3 } from '../../src/analysis/analyser.js';
import { PieceSieve } from '../../src/query/present/piece-sieve.js';
import { seeded } from '../support/index.js';
import { mixedText } from '../support/texts.js';

const awkward = fc.string({
  unit: fc.constantFrom(..."aabntBXé1₂-._'’+#/?=@½—ßİǅжЖاللو字ー가ᅡกั\u0301\u200c\u00adﬁＡ😀"),
  maxLength: 9,
});
const anyUnit = fc.string({
  unit: fc.oneof(
    fc.constantFrom('a', 'B', '-'),
    fc.nat(0xffff).map((unit) => String.fromCharCode(unit)),
  ),
});

function passes(analyser, word, startLength, text) {
  const sieve = new PieceSieve(analyser, startLength);
  if (startLength > 0) sieve.addStart(word);
  else sieve.addWord(word);
  // Twice, since a character that is new to it always passes.
  for (let at = 0; at < text.length; at++) sieve.skip(text[at], 0, 1);
  return sieve.skip(text, 0, text.length);
}

it.each([TEXT_ANALYSER_1, TEXT_ANALYSER_2, TEXT_ANALYSER_3])(
  'never skips past a word, or a start of one, under analyser $version',
  (analyser) => {
    const long = fc.nat(3).map((more) => 'x'.repeat(127 + more));
    const property = fc.property(fc.oneof(awkward, awkward, anyUnit, mixedText, long), fc.nat(4), (text, length) => {
      for (const word of analyser.wordsOf(text)) {
        const startLength = word.text[0] === '~' ? 0 : Math.min(length, word.text.length);
        expect(passes(analyser, word.text, startLength, text), word.text).toBeLessThanOrEqual(word.start);
      }
    });
    fc.assert(property, seeded(4000));
  },
);

it('skips plain words in any alphabet, with their punctuation', () => {
  const text = 'The «Чайник», 1913 (NASA): wi-fi—café. kettle';
  expect(passes(TEXT_ANALYSER_3, 'kettle', 0, text)).toBe(text.indexOf('kettle'));
});
