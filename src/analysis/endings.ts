// The endings of the large languages in the Latin script. The engines sieve words by them, and `isForm` decides.

/** Each list follows a pattern for what must stand before its endings. They form one expression, so only one may capture. */
export const LATIN_ENDINGS: readonly (readonly [before: string, endings: string])[] = [
  ['', 'a e i o u y'],
  ['(?<!s)', 's'],
  ['(?<=[aeo]u)', 'x'],
  // English, German, Dutch and the Nordic languages, with a doubled consonant or after a final e.
  ['', 'ed em en er es et ene ens ere ers enen eren ern est ing ings ied ier ies iest ly'],
  ['(?<=([^aeiou]))\\1', 'e ed en er es ers est ing ings'],
  ['(?<=[^e]e)', 'd r rs st'],
  ['(?<=e|[aeo]w)', 'n'],
  // The Romance languages, and Latin.
  ['', 'as is os us ar ir an ez ons ent ais ait ee ees ando endo ant amos emos imos or our um ae'],
  ['', 'ada adas ado ados ida idas ido idos'],
  ['(?<=[cg])', 'he hi'],
  // Polish and Czech.
  ['', 'ow om ami ach ie ych ym ymi ego ej emu'],
  // Turkish, whose endings echo the last vowel of the stem.
  ['', 'in un inda inde indan inden unda unde undan unden'],
  ['(?<=[aiou][^aeiou]?)', 'lar lara lari larin larda'],
  ['(?<=[eiou][^aeiou]?)', 'ler lere leri lerin lerde'],
  ['(?<=[aiou][^aeiou])', 'dan'],
  ['(?<=[eiou][^aeiou])', 'de den'],
  ['(?<=[aeiou])', 'ya ye yi yu si su nin nun'],
];

/** All of those, with the `t` of a German verb, and the empty ending of the stem itself. */
export const ANY_LATIN_ENDING: ReadonlySet<string> = new Set(
  LATIN_ENDINGS.flatMap(([, endings]) => endings.split(' ')).concat('t', ''),
);
