import { fromGaps } from './gaps.js';
import * as generated from './unicode.generated.js';

export interface UnicodeTables {
  /** `Trait` bits for every code point. */
  readonly traits: Uint16Array;
  /** The searchable form of each code point that has `Trait.folds`. */
  readonly folds: Mappings;
  /** The lower case of each code point that has `Trait.lowers`. */
  readonly lowers: Mappings;
  /** For each code point that has `Script.accented`, the `Accent` bits of each code point that it folds to. */
  readonly accents: Mappings;
  readonly compositions: Map<number, number>;
}

const CODE_POINTS = 0x110000;
let tables: UnicodeTables | undefined;

/** Reads runs of length and traits. */
function readTraits(runs: number[]): Uint16Array {
  const traits = new Uint16Array(CODE_POINTS);
  for (let i = 0, start = 0; i < runs.length; start += runs[i], i += 2) {
    if (runs[i + 1] !== 0) traits.fill(runs[i + 1], start, start + runs[i]);
  }
  return traits;
}

/** Reads three lists: code points, the lengths of their replacements, and those one after another. */
function readMappings([pointGaps, lengths, replacementGaps]: number[][]): Map<number, number[]> {
  const [points, replacements] = [fromGaps(pointGaps), fromGaps(replacementGaps)];
  const mappings = new Map<number, number[]>();
  for (let i = 0, start = 0; i < points.length; start += lengths[i++])
    mappings.set(points[i], replacements.slice(start, start + lengths[i]));
  return mappings;
}

/** Read at their first use, which most queries never come to: it takes some milliseconds. */
class Mappings {
  private mappings: Map<number, number[]> | undefined;

  constructor(private readonly json: string) {}

  /** The code point's traits must say that it has a mapping. */
  of(point: number): number[] {
    this.mappings ??= readMappings(JSON.parse(this.json));
    return this.mappings.get(point) as number[];
  }
}

/** Reads triples of base, mark and result. */
function readCompositions(list: number[]): Map<number, number> {
  const compositions = new Map<number, number>();
  for (let i = 0; i < list.length; i += 3) compositions.set(list[i] * CODE_POINTS + list[i + 1], list[i + 2]);
  return compositions;
}

export function unicode(): UnicodeTables {
  tables ??= {
    traits: readTraits(JSON.parse(generated.traitRuns)),
    folds: new Mappings(generated.folds),
    lowers: new Mappings(generated.lowers),
    accents: new Mappings(generated.accents),
    compositions: readCompositions(JSON.parse(generated.compositions)),
  };
  return tables;
}

/** The one code point that stands for the two, or 0. Hangul syllables follow a formula. */
export function compose(base: number, next: number): number {
  if (base >= 0x1100 && base <= 0x1112 && next >= 0x1161 && next <= 0x1175) {
    return 0xac00 + ((base - 0x1100) * 21 + next - 0x1161) * 28;
  }
  if (base >= 0xac00 && base <= 0xd7a3 && (base - 0xac00) % 28 === 0 && next >= 0x11a8 && next <= 0x11c2) {
    return base + next - 0x11a7;
  }
  return unicode().compositions.get(base * CODE_POINTS + next) ?? 0;
}

/** A lone surrogate reads as U+FFFD, as it does once it is UTF-8. */
export function pointAt(text: string, position: number): number {
  const point = text.codePointAt(position) as number;
  return point >= 0xd800 && point <= 0xdfff ? 0xfffd : point;
}

export function textOf(points: ArrayLike<number>, start: number, end: number): string {
  let text = '';
  for (let i = start; i < end; i++) {
    text += points[i] < 0x10000 ? String.fromCharCode(points[i]) : String.fromCodePoint(points[i]);
  }
  return text;
}

export function pointsOf(text: string): number[] {
  const points: number[] = [];
  for (let i = 0; i < text.length; i += points[points.length - 1] > 0xffff ? 2 : 1) points.push(pointAt(text, i));
  return points;
}

/** In code points. */
export function lengthOf(word: string): number {
  let length = word.length;
  for (let at = 0; at < word.length; at++) if ((word.charCodeAt(at) & 0xfc00) === 0xdc00) length--;
  return length;
}
