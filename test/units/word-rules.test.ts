import { describe, expect, it } from 'vitest';
import { TEXT_ANALYSER_1, TEXT_ANALYSER_2, TEXT_ANALYSER_3 } from '../../src/analysis/analyser.js';
import { SPELLING_MARK } from '../../src/analysis/spelling-words.js';
import { Role } from '../../src/analysis/text-words.js';
import { createEncoder } from '../../src/index.js';

const ROLE_NAMES = Object.keys(Role);
const split = (text, analyser = TEXT_ANALYSER_2) =>
  analyser.wordsOf(text).map((word) => `${ROLE_NAMES[word.role]} ${word.text}`);
const withRole = (role, text) =>
  TEXT_ANALYSER_2.wordsOf(text)
    .filter((word) => word.role === role)
    .map((word) => word.text);
const spellings = (text) => withRole(Role.spelling, text);
const accentsOf = (word) => spellings(word)[0].split(SPELLING_MARK)[2];

describe('spelling words', () => {
  it('follow their word, with its span', () => {
    expect(TEXT_ANALYSER_2.wordsOf('a Tür')).toEqual([
      { text: 'a', role: Role.word, start: 0, end: 1 },
      { text: 'tur', role: Role.word, start: 2, end: 5 },
      { text: '~tur~180', role: Role.spelling, start: 2, end: 5 },
    ]);
    expect(split("l'été-là")).toEqual([
      'word ete',
      'spelling ~ete~030230',
      'word la',
      'spelling ~la~120',
      'joined letela',
    ]);
  });

  it.each(['łódź', 'Øl', 'đa', 'ılık', 'ёж', 'οδός', 'việt', 'x\u0363'])('are given for %s', (word) => {
    expect(spellings(word)).toEqual([expect.stringMatching(/^~\p{L}+~([0-9A-Za-z]{3})+$/u)]);
  });

  it('are not given for case, width, ligatures, kept marks or other scripts', () => {
    const text = 'TUR ｔｕｒ ﬁn æon œuf Straße İzmir i\u0307zmir мой Київ שָׁלוֹם كَتَبَ が 1\u0301 a\u034fb ¨a \u0301a';
    expect(spellings(text)).toEqual([]);
    expect(spellings(text.normalize('NFD'))).toEqual([]);
  });

  it('are the same for every composed letter and its decomposition, in either case', () => {
    for (let point = 0xc0; point < 0x2200; point++) {
      const letter = String.fromCodePoint(point);
      if (!/\p{L}/u.test(letter)) continue;
      const expected = spellings(`x${letter}y`);
      expect(spellings(`x${letter.normalize('NFD')}y`), letter).toEqual(expected);
      expect(spellings(`x${letter.toLowerCase()}y`), letter).toEqual(expected);
    }
  });

  it('tell accents and positions apart, but not the order of marks', () => {
    const words = [...'aáàảãạăắằẳẵặâấầẩẫậäåąā'].flatMap((letter) => [`${letter}á`, `é${letter}a`, `ea${letter}é`]);
    expect(new Set(words.flatMap(spellings)).size).toBe(words.length);
    expect(spellings('e\u0302\u0323')).toEqual(spellings('e\u0323\u0302'));
    expect(spellings('α\u0345\u0301')).toEqual(spellings('ᾴ'));
    expect(spellings('ǆep')).toEqual(spellings('džep'));
  });

  it('give the start of a word the start of its accents', () => {
    expect(accentsOf('türgriff')).toBe(accentsOf('tür'));
    expect(accentsOf('türgröße').startsWith(accentsOf('tür'))).toBe(true);
  });

  it('stop at 40 code points, and are no longer than any word', () => {
    expect(spellings(`${'a'.repeat(39)}é`)).toHaveLength(1);
    expect(spellings(`${'a'.repeat(40)}é`)).toEqual([]);
    expect(spellings('é'.repeat(40))[0]).toHaveLength(2 + 40 + 28 * 3);
  });
});

it.each([
  ['512GB', ['512']],
  ['WF350', ['350']],
  ['r50', ['50']],
  ['M8x40', ['8', '40']],
  ['rtx4090', []],
  ['1080p60', ['60']],
  ['a1b2c', []],
  ['512', []],
])('gives %s the parts %j', (word, parts) => {
  expect(withRole(Role.part, word)).toEqual(parts);
});

it("reads n't as the end of its word", () => {
  expect(split("can't DON’T Won'T.")).toEqual(['word cant', 'word dont', 'word wont']);
  expect(TEXT_ANALYSER_2.wordsOf("I can't go").slice(1)).toEqual([
    { text: 'cant', role: Role.word, start: 2, end: 7 },
    { text: 'go', role: Role.word, start: 8, end: 10 },
  ]);
  expect(split("can't-miss")).toEqual(['word cant', 'word miss', 'joined cantmiss']);
  for (const text of ["John's", "in'tl", "at't", "can'"]) expect(split(text)).toEqual(split(text, TEXT_ANALYSER_1));
});

it('reads a half space between Arabic letters as a hyphen', () => {
  expect(TEXT_ANALYSER_2.wordsOf('می\u200cروم')).toEqual(TEXT_ANALYSER_2.wordsOf('می-روم'));
  expect(split('کتابِ\u200c\u200cها')).toEqual(split('کتاب-ها'));
  for (const text of ['auf\u200clage', 'می\u200cgo', 'می\u200c روم', '\u200cروم', 'می\u200c۱۲۳۴']) {
    expect(split(text)).toEqual(split(text, TEXT_ANALYSER_1));
  }
});

it('keeps the new rules out of analyser 1, and so out of encoders', () => {
  expect(split("Tür 512GB can't می\u200cروم", TEXT_ANALYSER_1)).toEqual([
    'word tur',
    'word 512gb',
    'word can',
    'joined cant',
    'word ميروم',
  ]);
  expect(createEncoder().sparse('Tür')).toEqual(createEncoder().sparse('tur'));
});

it('places a word for the @ of an address under analyser 3', () => {
  expect(TEXT_ANALYSER_3.wordsOf('a@b @c d@1').map(({ text }) => text)).toEqual(['a', '＠', 'b', 'c', 'd', '1']);
});

it.each([
  ['curl-7.88.1-10', 'curl7.88.1-10 7.88.1'],
  ['v1.2', '1 v1.2 1.2'],
  ['1-1/2 1½ ¾', '11 1-1/2 11 1-1/2 3/4'],
  ['1/2/2020 1/2000', ''],
  ['--dry-run -f a--b --Shak x-ray', 'dryrun --dryrun -f xray'],
  ['S24+ a+b n+=1', '~s24~+ 24 ＋＝'],
  ['a?.b c ?? d, ===.', '？． ？？ ＝＝＝'],
  ['What?? Wait... <b>x</b><i> http://y', ''],
])('gives %s the extra words of analyser 3', (text, expected) => {
  const extras = TEXT_ANALYSER_3.wordsOf(text).filter(({ role }) => role >= Role.joined);
  expect(extras.map((word) => word.text).join(' ')).toBe(expected);
});
