import { TEXT_ANALYSER_1 } from '../analysis/analyser.js';
import { isExtra, Role, type Word } from '../analysis/text-words.js';

/** A word of an answer or a source. A number is one unit, whatever separators it holds. */
export interface Unit extends Word {
  /** It has a digit, so only the very same one backs it. */
  readonly isFigure: boolean;
  /** It has a capital, so it may be a name. */
  readonly isCapitalised: boolean;
  /** If it is an identifier or a part of one, such as `server.port`: all the parts, with spaces. Only the same ones back it. */
  code?: string;
}

const GRAM = 4;
const MOST_CODE_PARTS = 8;

/** `15km` says what `15 km` does. */
function withUnitApart(word: Word): Word[] {
  const [, digits, letters] = /^(\d+)([a-z]+)$/.exec(word.text) ?? [];
  if (!digits || word.end - word.start !== word.text.length) return [word];
  const middle = word.start + digits.length;
  return [
    { ...word, text: digits, end: middle },
    { ...word, text: letters, start: middle },
  ];
}

export function unitsOf(text: string): Unit[] {
  const units: Unit[] = [];
  for (const word of TEXT_ANALYSER_1.wordsOf(text)
    .filter(({ role }) => !isExtra(role))
    .flatMap(withUnitApart)) {
    const last = units.at(-1);
    const gap = last && /\d$/.test(last.text) && /^\d/.test(word.text) ? text.slice(last.end, word.start) : '';
    if (last && (gap === '.' || gap === ',')) {
      const isGrouping = gap === ',' && /^\d{3}(?!\d)/.test(word.text);
      units[units.length - 1] = { ...last, text: last.text + (isGrouping ? '' : '.') + word.text, end: word.end };
    } else {
      units.push({
        ...word,
        isFigure: /\d/.test(word.text),
        isCapitalised: /^\p{Lu}/u.test(text.slice(word.start, word.start + 2)),
      });
    }
  }
  markCodes(units, text);
  return units;
}

/** `e.g.` is no identifier, and nor is a full stop that lacks its space before a capital. */
function markCodes(units: Unit[], text: string): void {
  const isLinked = (before: Unit, after: Unit | undefined): boolean => {
    const link = after && text.slice(before.end, after.start);
    return (
      link === '_' ||
      link === '::' ||
      (link === '.' && before.text.length > 1 && after?.text.length !== 1 && !after?.isCapitalised)
    );
  };
  for (let first = 0, end = 1; first < units.length; first = end++) {
    while (end - first < MOST_CODE_PARTS && isLinked(units[end - 1], units[end])) end++;
    const parts = units.slice(first, end);
    if (parts.length > 1 || /^\p{Ll}{2,}\p{Lu}/u.test(text.slice(parts[0].start, parts[0].end)))
      for (const part of parts) part.code = parts.map((one) => one.text).join(' ');
  }
}

export function gramsOf({ text, role }: Word): string[] {
  const points = ['^', ...text, '$'];
  if (role !== Role.word || points.length <= GRAM) return [points.join('')];
  return points.slice(GRAM - 1).map((_, start) => points.slice(start, start + GRAM).join(''));
}

/** What some sources hold: their words, pairs of words, and grams. */
export class Evidence {
  private readonly words = new Set<string>();
  private readonly pairs = new Set<string>();
  private readonly grams = new Set<string>();
  /** Those of words with no capital. */
  private readonly plainGrams = new Set<string>();

  add(units: readonly Unit[]): this {
    for (const [at, unit] of units.entries()) {
      this.words.add(unit.text);
      // `app.server.port` also backs `server.port`.
      for (
        let from = at - 1, run = unit.text;
        unit.code && units[from]?.code === unit.code && at - from < MOST_CODE_PARTS;
        from--
      ) {
        run = `${units[from].text} ${run}`;
        this.words.add(run);
      }
      if (at > 0) this.pairs.add(`${units[at - 1].text} ${unit.text}`);
      for (const gram of gramsOf(unit)) {
        this.grams.add(gram);
        if (!unit.isCapitalised) this.plainGrams.add(gram);
      }
    }
    return this;
  }

  /** From 0 to 1. One name does not back another that looks like it, as `Maria` does `Marie`. */
  backing(unit: Unit): number {
    if (this.words.has(unit.code ?? unit.text)) return 1;
    if (unit.isFigure || unit.code) return 0;
    const grams = gramsOf(unit);
    const known = unit.isCapitalised ? this.plainGrams : this.grams;
    return grams.filter((gram) => known.has(gram)).length / grams.length;
  }

  hasPair(first: Unit, second: Unit): boolean {
    return this.pairs.has(`${first.text} ${second.text}`);
  }
}
