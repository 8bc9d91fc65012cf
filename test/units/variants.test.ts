import { describe, expect, it } from 'vitest';
import { TEXT_ANALYSER_1, TEXT_ANALYSER_2 } from '../../src/analysis/analyser.js';
import { Reach } from '../../src/analysis/constants.js';
import { Role } from '../../src/analysis/text-words.js';
import { overlapOf } from '../../src/analysis/word-match.js';
import { continuationsOf, variantsOf } from '../../src/query/words/spellings.js';

/** The lookup of the query's last word, which in Hangul and Han is its last pair. */
function lastLookup(query, reach) {
  const { text, role } = TEXT_ANALYSER_2.wordsOf(query).findLast((word) => word.role !== Role.spelling);
  const accented = role === Role.word && query !== text ? query : undefined;
  return { word: text, role, length: [...text].length, reach, varies: true, accented };
}

const bytes = (word) => Buffer.from(word).toString('latin1');

function reaches(variants, document, analyser = TEXT_ANALYSER_2) {
  return analyser.wordsOf(document).some(({ text }) => {
    return variants.some(
      ({ word, reach, accepts }) => overlapOf(bytes(word), bytes(text), reach) && (accepts?.(text) ?? true),
    );
  });
}

describe('a half-typed word', () => {
  const continues = (typed, document) => reaches(continuationsOf(lastLookup(typed, Reach.completions)), document);

  it.each([
    ['ㄱ', '광', '나'],
    ['ㅎ', '힣', '팧'],
    ['기', '김', '까'],
    ['고', '괜', '교'],
    ['으', '의', '이'],
    ['갑', '값', '갓'],
    ['갑', '가방', '가장'],
    ['목', '몫', '몪'],
    ['달', '닳', '담'],
    ['닭', '달걀', '다락'],
    ['았', '아씨', '아시'],
    ['트ㅂ', '트북', '트럭'],
    ['사고', '사과', '사교'],
    ['자전', '자저녁', '자주'],
    ['통닭', '통달', '통다'],
    ['الم', 'المدرسة', 'السوق'],
    ['للم', 'للمدرسة', 'سوق'],
    ['بالق', 'بالقطار', 'بيت'],
  ])('%s may become %s, but not %s', (typed, possible, impossible) => {
    expect(continues(typed, possible)).toBe(true);
    expect(continues(typed, impossible)).toBe(false);
  });

  it.each(['car', '電', '電腦', 'ㅏ', 'المد', 'الألم'])('%s only goes on from where it is', (typed) => {
    expect(continuationsOf(lastLookup(typed, Reach.completions))).toEqual([]);
  });
});

describe('another spelling', () => {
  const finds = (typed, document, reach = Reach.forms, analyser = TEXT_ANALYSER_2) =>
    reaches(variantsOf(lastLookup(typed, reach), analyser), document, analyser);

  it.each([
    ['ספר', 'הספר'],
    ['מים', 'והמים'],
    ['בבית', 'הבית'],
    ['电', '電'],
    ['头发', '頭髮'],
    ['电子', '電子'],
    ['гава', 'ґава'],
    ['гудзики', 'ґудзик'],
    ['mueller', 'müller'],
    ['mueller', 'mu\u0308ller'],
    ['soeren', 'søren'],
    ['aarhus', 'århus'],
    ['kuehloel', 'kühlöl'],
    ['groesse', 'größe'],
  ])('links %s and %s both ways', (one, other) => {
    expect(finds(one, other)).toBe(true);
    expect(finds(other, one)).toBe(true);
  });

  it.each([
    ['берега', 'берез'],
    ['mueller', 'muller'],
    ['poet', 'pot'],
    ['poet', 'pót'],
    ['tuer', 'türkei'],
    ['מים', 'ים'],
  ])('does not lead from %s to %s', (typed, other) => {
    expect(finds(typed, other)).toBe(false);
  });

  it('reads some digraphs as letters and leaves others', () => {
    expect(finds('kuehloel', 'kühloel')).toBe(true);
    expect(finds('aktuellgruen', 'aktuellgrün')).toBe(true);
    expect(finds('kühloel', 'kühlöl')).toBe(true);
  });

  it('completes only words with the accent in that place', () => {
    const documents = ['tür', 'türgriff', 'türöffner', 'turm', 'turmtür', 'túra'];
    expect(documents.filter((document) => finds('tuer', document, Reach.completions))).toEqual(documents.slice(0, 3));
  });

  it('drops the e only from long words where the index records no accents', () => {
    expect(finds('mueller', 'müller', Reach.forms, TEXT_ANALYSER_1)).toBe(true);
    expect(finds('poet', 'pot', Reach.forms, TEXT_ANALYSER_1)).toBe(false);
    expect(finds('request', 'requst', Reach.forms, TEXT_ANALYSER_1)).toBe(false);
  });

  it('tries few readings of a word with many digraphs', () => {
    expect(variantsOf(lastLookup('toe'.repeat(12), Reach.forms), TEXT_ANALYSER_2)).toHaveLength(2);
  });
});
