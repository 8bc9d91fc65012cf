// All that a query asks about the words of an index, and what it is told. Both engines and OpenSearch answer it.
import { Anchor, Reach, RowAt } from '../analysis/constants.js';
import type { NameKey } from '../analysis/name-match.js';
import { lengthOf } from '../analysis/unicode.js';

/** One question: which words of the index does this one reach? Only a word that a live document holds is ever given. */
export interface Probe {
  readonly word: string;
  readonly reach: number;
  /** The probes about one word make a group, so that a later one can depend on what the earlier ones found. */
  readonly startsGroup: boolean;
  /** It gets no rows if its group has found more documents than this. See `documentsFound`. */
  readonly ceiling: number;
  /** Whether `RowAt.holders` must be exact, which reads postings where documents have been removed. */
  readonly countsHolders: boolean;
  /** Under `Reach.parts`, the splits to consider: of at most so many parts, each of at least so many code points. */
  readonly mostParts: number;
  readonly shortestPart: number;
}

export const NO_CEILING = 2 ** 30 - 1;

export interface Questions {
  readonly probes: readonly Probe[];
  /** For each, whether a live document has a name that it matches. */
  readonly names: readonly NameKey[];
}

/** A row is known by its position in `numbers`, and laid out as `RowAt` says. */
export class Answers {
  constructor(
    /** 1 or 0 for each name; where each probe's rows start, and where the last end; and the rows. */
    readonly numbers: ArrayLike<number>,
    private readonly text: string,
    readonly nameCount: number,
  ) {}

  hasNames(): boolean[] {
    const has: boolean[] = [];
    while (has.length < this.nameCount) has.push(this.numbers[has.length] === 1);
    return has;
  }

  /** A probe of -1 is one that was not asked, and has no rows. */
  firstRow(probe: number): number {
    return this.numbers[this.nameCount + Math.max(probe, 0)];
  }

  endRow(probe: number): number {
    return this.numbers[this.nameCount + probe + 1];
  }

  textOf(row: number): string {
    return this.text.slice(this.numbers[row + RowAt.textStart], this.numbers[row + RowAt.textEnd]);
  }
}

/** Asks in rounds, until it has nothing more to ask. The answers last only until `learn` returns. */
export interface Asker {
  questions(): Questions | undefined;
  learn(answers: Answers): void;
}

/** A row, before it is laid out. */
export interface Row {
  readonly id: number;
  /** Empty for a run. */
  readonly text: string;
  readonly shared: number;
  readonly anchors: number;
  readonly documents: number;
  readonly occurrences: number;
  readonly holders: number;
}

/**
 * What a probe's rows add to its group. The word itself counts, and a word near it. Its completions count if they are what
 * was asked for, or if it is a word too, since a word that starts commoner ones is spelt as they are.
 */
export function documentsFound({ reach }: Probe, length: number, rows: readonly Row[]): number {
  let [whole, longer] = [0, 0];
  for (const { anchors, shared, holders } of reach === Reach.parts ? [] : rows) {
    if (anchors === Anchor.both) whole += holders;
    else if (anchors === Anchor.start && (shared === length || reach & Reach.misspelt)) longer += holders;
  }
  return whole + (whole > 0 || reach & (Reach.completions | Reach.run) ? longer : 0);
}

export function answersOf(hasNames: readonly boolean[], rowsByProbe: readonly (readonly Row[])[]): Answers {
  const numbers = hasNames.map(Number);
  let next = numbers.length + rowsByProbe.length + 1;
  for (const rows of rowsByProbe) {
    numbers.push(next);
    next += rows.length * RowAt.size;
  }
  numbers.push(next);
  let text = '';
  for (const rows of rowsByProbe) {
    for (const row of rows) {
      const { id, shared, anchors, documents, occurrences, holders } = row;
      numbers.push(id, shared, anchors, documents, occurrences, holders, text.length, text.length + row.text.length);
      text += row.text;
    }
  }
  return new Answers(Uint32Array.from(numbers), text, hasNames.length);
}

/** Which probes are within their ceilings, as far as the rows that are known can tell. */
function withinCeilings(probes: readonly Probe[], rows: readonly (readonly Row[] | undefined)[]): boolean[] {
  let found = 0;
  return probes.map((probe, at) => {
    if (probe.startsGroup) found = 0;
    if (found > probe.ceiling) return false;
    found += documentsFound(probe, lengthOf(probe.word), rows[at] ?? []);
    return true;
  });
}

/** Where words are far away, the probes with a ceiling wait for the others, which rule out most of them. */
export async function answerInTwoRounds(
  probes: readonly Probe[],
  rowsOf: (some: Probe[]) => Promise<Row[][]>,
): Promise<Row[][]> {
  const rows: (Row[] | undefined)[] = [];
  const ask = async (chosen: number[]): Promise<void> => {
    const found = chosen.length > 0 ? await rowsOf(chosen.map((at) => probes[at])) : [];
    for (const [which, at] of chosen.entries()) rows[at] = found[which];
  };
  await ask([...probes.keys()].filter((at) => probes[at].ceiling === NO_CEILING));
  await ask(withinCeilings(probes, rows).flatMap((isWithin, at) => (isWithin && !rows[at] ? at : [])));
  return withinCeilings(probes, rows).map((isWithin, at) => (isWithin ? (rows[at] ?? []) : []));
}
