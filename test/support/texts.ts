import fc from 'fast-check';

const WORDS = [
  ...'the of and for light lights lighting lightning flight slight house houses mouse lighthouse run running'.split(
    ' ',
  ),
  ...'compression compressed pression go c++ C# KT-2019-B v1.2.3 wi-fi wifi parseConfigFile XMLParser baker’s'.split(
    ' ',
  ),
  ...'café CAFÉ cafe\u0301 Straße strasse ﬁnal final İzmir ΟΔΌΣ οδος soft\u00adware ＵＳＢ ｹｰﾌﾞﾙ ケーブル'.split(' '),
  ...'数据库 备份数据 今天天气 서울에서 ฉันกินข้าว ข้าว الكتاب كتاب किताबें книга книги 🍕 👩‍👩‍👧 🇳🇴 𝐁𝐨𝐥𝐝'.split(' '),
  '__proto__',
  ...[127, 128, 130].map((length) => 'ab'.repeat(65).slice(0, length)),
  'りんごのジュース',
  'constructor',
];
const TYPOS = ['lihgt', 'huose', 'compresion', 'runing', 'lighthuose', 'кнега', 'fynal'];
const GAPS = [' ', ' ', ' ', ', ', '. ', '\n', '-', '\u00a0', '\u3000', ' <b>', '\0', ''];

/** Any UTF-16, lone surrogates included. */
export const anyString = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.string({ unit: 'grapheme', maxLength: 8 }),
  fc.array(fc.nat(0xffff), { maxLength: 6 }).map((units) => String.fromCharCode(...units)),
  fc.array(fc.nat(0x3000), { maxLength: 10 }).map((units) => String.fromCharCode(...units)),
);

function sentences(words, maxLength) {
  const word = fc.oneof({ arbitrary: fc.constantFrom(...words), weight: 8 }, anyString);
  return fc
    .array(fc.tuple(word, fc.constantFrom(...GAPS)), { maxLength, size: 'max' })
    .map((pairs) => pairs.flat().join(''));
}

/** Text in many scripts, from so few words that queries find it. */
export const mixedText = sentences(WORDS, 24);
export const mixedQuery = sentences([...WORDS, ...TYPOS], 4);
