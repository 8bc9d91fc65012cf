// Regular inflection, for base words and for the forms that share too little with a word to be found by prefix.
// A rule may give a word that does not exist, since only words of the index count. It must not give a common word
// of another meaning, and that is what the conditions on the stems are for.

import { Language, type LanguageSet, languagesOf } from './function-words.js';

/** A word that has the ending, and before it a stem that matches, may have these endings or stems instead. */
type Rule = readonly [ending: string, stem: RegExp, forms: readonly string[] | ((stem: string) => string[])];

/** Two letters that take a plural, as in `tvs`, but not in `his` or `bus`. */
const ABBREVIATION = /^(?:[b-df-hj-np-tv-xz][b-df-hj-np-rtv-xz]|[ai]d)$/;
const ONE_SHORT_SYLLABLE = /^(?:[^aeiou]*|s?qu)[aeiouy][^aeiouwxy]$/;
const DOUBLED_CONSONANT = /..([bdgkmnprt])\1$/;
/** What is left of `thing` and `shed` has no vowel, and what is left of `herring` is another word. */
const VERB_STEM = /^(?!(?:herr|earr|cann|even)$)(?:.*[aeiouy].|.{2,}[aeiouy]|[^aeiou]u$)/;

/** The verb of a stem that had -ing or -ed. */
function verbsOf(stem: string): string[] {
  if (DOUBLED_CONSONANT.test(stem)) return [stem.slice(0, -1)];
  if (ONE_SHORT_SYLLABLE.test(stem) || /[cuv]$/.test(stem)) return [`${stem}e`];
  return /(?:[aeiowxy]|ss|ck|sh)$/.test(stem) ? [stem] : [stem, `${stem}e`];
}

const ENGLISH: Rule[] = [
  ['s', /..[^isu]$/, ['']],
  ['s', ABBREVIATION, ['']],
  ['', ABBREVIATION, ['s']],
  ['es', /(?:..x|.[cs]h|.ss|.zz|.us|...o|^gas)$/, ['']],
  ['ies', /.[^aeiou]$/, ['y']],
  ['ied', /.[^aeiou]$/, ['y']],
  ['y', /.[^aeiou]$/, ['ies']],
  ['y', /^[^aeiou]{2}$/, ['ied']],
  ['ing', VERB_STEM, verbsOf],
  ['ing', /^[dg]o$/, ['']],
  ['ed', new RegExp(`(?!.*[ei]$)${VERB_STEM.source}`), verbsOf],
  ['ying', /^[dltv]$/, ['ie']],
  ['ie', /^[lt]$/, ['ying']],
  ['e', /^[^aeiou]?[aeiou][^aeiouwxy]$/, ['ing']],
  ['ves', /(?:kn|w|l)i$/, ['fe']],
  ['fe', /(?:kn|w|l)i$/, ['ves']],
  ['ves', /(?:[aeo]l|[eo]a|ar|ie|oo)$/, ['f']],
  ['f', /(?:[aeo]l|[eo]a|ar|ie|oo)$/, ['ves']],
];

/** `beans` is no plural of `beam`, nor `guns` of `gum`. */
const PORTUGUESE_NASAL_STEM = /(?:[^aeiouhk][eio]|[aeiou][^aeiou]+u)$/;

const ROMANCE: Rule[] = [
  ['ces', /.[aeiou]$/, ['z']],
  ['z', /.[aeiou]$/, ['ces']],
  // `mares` and `panes`, but not the English `cares` and `canes`.
  ['es', /^(?!ca[nr]|[fw]ar|[mv]an|for)[^aeiou](?:[ao][lr]|an|e[dsy])$/, ['']],
  ['aux', /[^e]$/, ['al']],
  ['al', /[^e]$/, ['aux']],
  ['x', /(?:ea|.e|..o)u$/, ['']],
  ['oes', /.[^h]$/, ['ao']],
  ['aes', /./, ['ao']],
  ['ao', /.[^h]$/, ['oes']],
  ['ao', /./, ['aes']],
  ['ns', PORTUGUESE_NASAL_STEM, ['m']],
  ['m', PORTUGUESE_NASAL_STEM, ['ns']],
  ['hi', /..[cg]$/, ['o']],
  ['he', /..[cg]$/, ['a']],
  ['o', /..[cg]$/, ['hi']],
  ['a', /..[cg]$/, ['he']],
];

const devoiced = (stem: string): string => stem.replace(/z$/, 's').replace(/v$/, 'f');
const voiced = (stem: string): string => stem.replace(/s$/, 'z').replace(/f$/, 'v');
/** Dutch writes a long vowel once in `bomen` and twice in `boom`. The English `token` and `took` are no such pair. */
const OPEN_SYLLABLE = /^(?!(?:to|bro|spo)k|stol|sem)[^aeiou]+[aeou][^aeiouwxy]$/;
const CLOSED_SYLLABLE = /^(?!(?:to|bro|spo)ok|stool|seem)[^aeiou]+([aeou])\1[^aeiouwxy]$/;

const GERMANIC: Rule[] = [
  ['en', OPEN_SYLLABLE, (stem) => [devoiced(stem.replace(/[aeou]/, '$&$&'))]],
  ['en', /(?:ui|ij|ie|oe)[vz]$/, (stem) => [devoiced(stem)]],
  ['s', /(?:ui|ij)$/, ['zen']],
  ['f', /(?:ui|ij|ie|oe)$/, ['ven']],
  ['en', /^(?!kitt|warr|dess)[^aeiou]+[aeiou]([^aeiou])\1$/, (stem) => [stem.slice(0, -1)]],
  ['en', /^(?!sir|ram)..[^aeiouvz]$/, ['']],
  ['', CLOSED_SYLLABLE, (word) => [`${voiced(word.replace(/([aeou])\1/, '$1'))}en`]],
];

const RUSSIAN = ['ов', 'ом', 'ам', 'ами', 'ах', 'ой'].map((ending): Rule => [ending, /^..[^аеиоуыэюя]$/, ['', 'а']]);

const PERSIAN: Rule[] = [
  ['ها', /../, ['']],
  ['هاي', /../, ['']],
  ['', /^[\u0620-\u06d3]{2}$/, ['ها']],
];

const WITH_SHORT_WORDS = Language.english | Language.german | Language.french;

/** Both ways, between the stems of one shape and those with an ending. `on` and `onde` are no such pair. */
function suffixed(stem: RegExp, list: string): Rule[] {
  const endings = list.split(' ');
  const takes = (word: string, ending: string): boolean => ending.length > 2 || !(languagesOf(word) & WITH_SHORT_WORDS);
  return [
    ['', stem, (word) => endings.flatMap((ending) => (takes(word, ending) ? word + ending : []))],
    ...endings.map((ending): Rule => [ending, stem, (word) => (takes(word, ending) ? [word] : [])]),
  ];
}

/** Turkish softens the last consonant of a longer word before a vowel: `kitap` and `kitabı`. */
const SOFTENED = ['pb', 'td', 'kg'].flatMap(([hard, soft]) =>
  Object.entries({
    a: 'a i in im ini inda',
    '[ei]': 'e i in im ini inde',
    '[ou]': 'a e u un um unu unda unde',
  }).flatMap(([vowel, list]): Rule[] => {
    const stem = new RegExp(`[aeiou][^aeiou]+${vowel}[nr]?$|^[^aeiou]${vowel}[nlr]$`);
    const endings = list.split(' ').map((ending) => soft + ending);
    return [[hard, stem, endings], ...endings.map((ending): Rule => [ending, stem, [hard]])];
  }),
);

const TURKISH: Rule[] = [
  ...SOFTENED,
  ...suffixed(/^(?:[aiou][^aeiou]|su)$/, 'lar lari larin larda da dan ta tan un yu'),
  ...suffixed(/^[eiou][^aeiou]$/, 'ler leri lerin lerde de den te ten i in im'),
];
const SHORT_RUSSIAN: Rule[] = [
  ...suffixed(/^(?!о[нтб]|и[зхм]|уж|ее)[аеиоуя][^аеиоуыэюяйь]$/, 'а у е ы и ом ов'),
  ...['я', 'ю', 'е', 'ем', 'ев'].flatMap((ending): Rule[] => [
    ['й', /^(?:[чрм]а|[бр]о)$/, [ending]],
    [ending, /^(?:[чрм]а|[бр]о)$/, ['й']],
  ]),
];
const FINNISH = suffixed(/^(?:[a-z]{2,3}[aeiouy]|yo)$/, 'ssa sta lla lle lta ksi');
const HUNGARIAN = suffixed(/^[a-z]?[aeiou][^aeiou]$/, 'ban ben nak nek bol hoz');

/** Whole words, each with its plural. */
const irregular = (pairs: string): Rule[] =>
  pairs.split(/,\s+/).flatMap((pair) => {
    const [one, many] = pair.split(' ');
    return [[one, /^$/, [many]] as const, [many, /^$/, [one]] as const];
  });

const IRREGULAR_ENGLISH = irregular(`man men, woman women, child children, person people, foot feet, tooth teeth,
  goose geese, mouse mice, louse lice, ox oxen, penny pence, cactus cacti, fungus fungi, radius radii, locus loci,
  focus foci, index indices, vertex vertices, axis axes, crisis crises, thesis theses, oasis oases, datum data,
  genus genera, corpus corpora, ovum ova, quiz quizzes`);

/** A rule with no ending goes by the shape of a whole word, of at most this length. */
const LONGEST_BASE_WORD = 6;

/** A script's rules need no language. Nor do the regular ones of English, whose words turn up in every language. */
const RULES: readonly (readonly [LanguageSet, readonly Rule[]])[] = [
  [
    Language.any,
    [
      ...ENGLISH,
      ...RUSSIAN,
      ...SHORT_RUSSIAN,
      ...PERSIAN,
      ...irregular('человек люди, ребенок дети, год лет, день дни, день дня, день дней'),
    ],
  ],
  [Language.english, IRREGULAR_ENGLISH],
  [Language.french | Language.spanish | Language.italian | Language.portuguese, ROMANCE],
  [Language.french, irregular('oeil yeux, ciel cieux')],
  [Language.italian, irregular('uomo uomini, uovo uova')],
  [Language.german | Language.dutch, GERMANIC],
  [Language.dutch, irregular('stad steden, schip schepen, lid leden, ei eieren')],
  [Language.german, irregular('ei eier')],
  [Language.turkish, TURKISH],
  [Language.finnish, FINNISH],
  [Language.hungarian, HUNGARIAN],
];

const BY_LAST_LETTER = new Map<
  string,
  { language: LanguageSet; ending: string; condition: RegExp; forms: Rule[2] }[]
>();
for (const [language, rules] of RULES) {
  for (const [ending, condition, forms] of rules) {
    const last = ending.slice(-1);
    if (!BY_LAST_LETTER.has(last)) BY_LAST_LETTER.set(last, []);
    BY_LAST_LETTER.get(last)?.push({ language, ending, condition, forms });
  }
}

function addForms(word: string, last: string, languages: LanguageSet, found: string[]): void {
  const rules = BY_LAST_LETTER.get(last);
  for (let rule = 0; rules && rule < rules.length; rule++) {
    const { language, ending, condition, forms } = rules[rule];
    const stem = language & languages && word.endsWith(ending) ? word.slice(0, word.length - ending.length) : undefined;
    if (stem === undefined || !condition.test(stem)) continue;
    const made = typeof forms === 'function' ? forms(stem) : forms;
    for (let at = 0; at < made.length; at++) {
      const form = made === forms ? stem + made[at] : made[at];
      if (!found.includes(form)) found.push(form);
    }
  }
}

/** Words that may be forms of this one by the rules of some languages. */
export function inflectionsOf(word: string, languages: LanguageSet): string[] {
  const found: string[] = [];
  addForms(word, word[word.length - 1], languages, found);
  if (word.length <= LONGEST_BASE_WORD) addForms(word, '', languages, found);
  return found;
}
