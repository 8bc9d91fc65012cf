import { Anchor } from '../../analysis/constants.js';
import type { Expansion, FieldNumbers } from '../../engine/engine.js';
import { ExpansionAt } from '../../engine/engine.js';
import type { Vocabulary } from './vocabulary.js';

/** The words of an index, as far as some of its fields hold them. */
export class WordSource {
  constructor(
    readonly vocabulary: Vocabulary,
    readonly fields: FieldNumbers,
  ) {}

  /** One trip to the engine for all of them. */
  expand(wanted: readonly { word: string; reach: number }[]): Expansion[] {
    if (wanted.length === 0) return [];
    const [words, reaches]: [string[], number[]] = [[], []];
    for (const { word, reach } of wanted) {
      words.push(word);
      reaches.push(reach);
    }
    return this.vocabulary.searcher.expand(words, reaches, this.fields);
  }

  /** The words of the records that start at these positions. */
  textsAt(expansion: Expansion, positions: readonly number[]): string[] {
    if (positions.length === 0) return [];
    const places: number[] = [];
    for (const at of positions) places.push(expansion[at + ExpansionAt.segment], expansion[at + ExpansionAt.ordinal]);
    return this.vocabulary.searcher.textsOf(places);
  }
}

/** Whether a record is of the very word that was looked up. */
export const isItself = (expansion: Expansion, at: number): boolean =>
  expansion[at + ExpansionAt.anchors] === (Anchor.start | Anchor.end);

/** Whether a record's word starts with all of a word of this length. */
export const startsWithAll = (expansion: Expansion, at: number, length: number): boolean =>
  (expansion[at + ExpansionAt.anchors] & Anchor.start) > 0 && expansion[at + ExpansionAt.shared] === length;

/** Where the records that pass start. */
export function positionsOf(expansion: Expansion, passes: (at: number) => boolean = () => true): number[] {
  const positions: number[] = [];
  for (let at = 0; at < expansion.length; at += ExpansionAt.size) if (passes(at)) positions.push(at);
  return positions;
}

/** How many live documents hold the words of the records that pass. A document counts once for each word. */
export function countHolders(expansion: Expansion, passes: (at: number) => boolean = () => true): number {
  let holders = 0;
  for (let at = 0; at < expansion.length; at += ExpansionAt.size)
    if (passes(at)) holders += expansion[at + ExpansionAt.holders];
  return holders;
}
