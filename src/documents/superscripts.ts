// How plain text writes a superscript or a subscript, where joining it to its base would make another word or number.

/** The base, a caret and the raised letters of an ordinal or an abbreviation: 1st, nth, 1er, XIXe, 2o, No, Mme. */
const RAISED_ENDING = /(?:\^(?:st|nd|rd|th|ST|ND|RD|TH|ers?|[eè]?res?|[eè]?mes?|lles?|[ºª])|[\dIVX]\^es?|[\dNn]\^o)$/;
/** Other superscripts, such as `[1]` and `®`, stand apart from their base as they are. */
const STARTS_A_VALUE = /^[-+−±(.]*[\p{L}\p{N}]/u;
/** `2^n-1` would be another number than `2^(n-1)`. */
const HAS_OPERATOR = /^[^(].*[-+−*×/^]./;

export interface Notation {
  readonly before: string;
  readonly after: string;
}

/** `base` is the text just before it. There is no notation for one that belongs to its word, as in `H2O` and `1st`. */
export function notationOf(tag: 'sup' | 'sub', base: string, script: string): Notation | undefined {
  if (tag === 'sub') return /\d$/.test(base) && /^\d/.test(script) ? { before: '_', after: '' } : undefined;
  if (!STARTS_A_VALUE.test(script)) return undefined;
  if (!/\S$/.test(base)) return { before: '', after: '' };
  if (RAISED_ENDING.test(`${base}^${script.trimEnd()}`)) return undefined;
  return HAS_OPERATOR.test(script) ? { before: '^(', after: ')' } : { before: '^', after: '' };
}
