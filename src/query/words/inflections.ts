// Regular inflection, for base words and for the forms that share too little with a word to be found by prefix.
// A rule may give a word that does not exist, since only words of the index count. It must not give a common word
// of another meaning, and that is what the conditions on the stems are for.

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
];

const RUSSIAN = ['ов', 'ом', 'ам', 'ами', 'ах', 'ой'].map((ending): Rule => [ending, /^..[^аеиоуыэюя]$/, ['', 'а']]);

const PERSIAN: Rule[] = [
  ['ها', /../, ['']],
  ['هاي', /../, ['']],
];

/** These go by the shape of the whole word, which has no ending. Each has the greatest length that it needs. */
const BASE_WORD_RULES: readonly { longest: number; shape: RegExp; formOf: (word: string) => string }[] = [
  { longest: 2, shape: ABBREVIATION, formOf: (word) => `${word}s` },
  { longest: 2, shape: /^[\u0620-\u06d3]{2}$/, formOf: (word) => `${word}ها` },
  { longest: 6, shape: CLOSED_SYLLABLE, formOf: (word) => `${voiced(word.replace(/([aeou])\1/, '$1'))}en` },
];

const RULES_BY_LAST_LETTER = new Map<string, { ending: string; condition: RegExp; forms: Rule[2] }[]>();
for (const [ending, condition, forms] of [...ENGLISH, ...ROMANCE, ...GERMANIC, ...RUSSIAN, ...PERSIAN]) {
  const last = ending.slice(-1);
  RULES_BY_LAST_LETTER.set(last, [...(RULES_BY_LAST_LETTER.get(last) ?? []), { ending, condition, forms }]);
}

function addOnce(found: string[], form: string): void {
  if (!found.includes(form)) found.push(form);
}

/** Words that may be forms of this one by the rules of some language. */
export function inflectionsOf(word: string): string[] {
  const found: string[] = [];
  const rules = RULES_BY_LAST_LETTER.get(word[word.length - 1]);
  for (let rule = 0; rules && rule < rules.length; rule++) {
    const { ending, condition, forms } = rules[rule];
    const stem = word.endsWith(ending) ? word.slice(0, -ending.length) : undefined;
    if (stem === undefined || !condition.test(stem)) continue;
    const made = typeof forms === 'function' ? forms(stem) : forms;
    for (let at = 0; at < made.length; at++) addOnce(found, made === forms ? stem + made[at] : made[at]);
  }
  for (let rule = 0; rule < BASE_WORD_RULES.length; rule++) {
    const { longest, shape, formOf } = BASE_WORD_RULES[rule];
    if (word.length <= longest && shape.test(word)) addOnce(found, formOf(word));
  }
  return found;
}
