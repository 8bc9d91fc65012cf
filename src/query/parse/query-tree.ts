// A query made of parts. A caller gives it as an object, or types it under `syntax`.
import type { FieldWeight } from '../../engine/query.js';
import type { Tolerance } from '../../schema/settings.js';
import type { Match } from '../request.js';
import type { Filter } from './where.js';

/** One string of a tree, with its options. */
export interface TreeText {
  readonly text: string;
  /** Undefined for those of the search. */
  readonly fields: readonly FieldWeight[] | undefined;
  readonly match: Match;
  readonly prefix: boolean;
  readonly tolerate: Tolerance;
  /** Whether its quotation marks and minus signs are operators. */
  readonly syntax: boolean;
  readonly isPhrase: boolean;
  /** Whether a hit needs its words even beside a vector. */
  readonly isRequired: boolean;
}

/** No part of a `not` may match. An `optional` part only adds to the score. */
export type QueryTree<Text = TreeText> =
  | { readonly kind: 'text'; readonly text: Text }
  | { readonly kind: 'filter'; readonly filter: Filter }
  | { readonly kind: 'all' | 'any' | 'not' | 'optional'; readonly parts: readonly QueryTree<Text>[] };

/** A text that is the `whole` of what a hit is scored by may match as a name. A `negated` one adds no score. */
export type Place = 'whole' | 'part' | 'negated';

export const leaf = <Text>(text: Text): QueryTree<Text> => ({ kind: 'text', text });

export function branch<Text>(kind: 'all' | 'any', parts: readonly QueryTree<Text>[]): QueryTree<Text> {
  return parts.length === 1 ? parts[0] : { kind, parts };
}

/** As `-word` is read: each piece between spaces is looked for just as it is written. */
export function exactly(given: TreeText): QueryTree {
  const pieces = given.isPhrase ? [given.text] : given.text.split(/\s+/).filter((piece) => /[^\p{P}]/u.test(piece));
  const prefixOf = (at: number): boolean => given.prefix && at === pieces.length - 1;
  const parts = pieces.map((text, at) => leaf({ ...given, text, prefix: prefixOf(at), syntax: false, isPhrase: true }));
  return branch(given.match === 'any' || parts.length === 0 ? 'any' : 'all', parts);
}

const scores = (tree: QueryTree<unknown>): boolean =>
  tree.kind === 'text' || (tree.kind !== 'filter' && tree.kind !== 'not' && tree.parts.some(scores));

/** In the order of the query. */
export function textsIn<Text>(tree: QueryTree<Text>, place: Place = 'whole'): [Text, Place][] {
  if (tree.kind === 'text') return [[tree.text, place]];
  if (tree.kind === 'filter') return [];
  const isShared = place === 'whole' && tree.kind !== 'any' && tree.parts.filter(scores).length > 1;
  return tree.parts.flatMap((part) => textsIn(part, tree.kind === 'not' ? 'negated' : isShared ? 'part' : place));
}

/** The same tree, with others in place of those of `textsIn`. */
export function withTexts<Text>(whole: QueryTree<unknown>, texts: readonly Text[]): QueryTree<Text> {
  let next = 0;
  const copy = (tree: QueryTree<unknown>): QueryTree<Text> =>
    tree.kind === 'text'
      ? leaf(texts[next++])
      : tree.kind === 'filter'
        ? tree
        : { kind: tree.kind, parts: tree.parts.map(copy) };
  return copy(whole);
}

/** What a model reads of a query: all that a hit may hold. */
export function soughtText(query: string | QueryTree): string {
  if (typeof query === 'string') return query;
  return textsIn(query)
    .flatMap(([{ text }, place]) => (place === 'negated' ? [] : text))
    .join(' ');
}

/** Whether every match has the words of some text for which the test holds. */
export function alwaysHas<Text>(tree: QueryTree<Text>, test: (text: Text) => boolean): boolean {
  if (tree.kind === 'text') return test(tree.text);
  if (tree.kind === 'any') return tree.parts.every((part) => alwaysHas(part, test));
  return tree.kind === 'all' && tree.parts.some((part) => alwaysHas(part, test));
}
