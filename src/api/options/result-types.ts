// What the options of a call settle of its result.
import type { FacetCount, Group, Hit, SearchResult } from '../../query/results.js';
import type { Id } from '../../schema/settings.js';
import type { SearchOptions } from './types.js';
import type { KnownAt } from './where-types.js';

/** The type of a document's `id`, if that can be an id. */
export type IdOf<Doc> = [Doc] extends [{ id: infer Key extends Id }] ? Key : Id;

/** It is `SearchOptions`, and is checked as that. The branch that is never taken lets TypeScript see what was `Given`. */
export type GivenOptions<Doc, Given> = [Given] extends [never] ? Given : SearchOptions<Doc>;

/** `Key`, if the options certainly have this shape. */
type If<Given, Shape, Key> = [Given] extends [Shape] ? Key : never;

/** The optional parts of a result that the options ask for. */
type AskedKeys<Given> =
  | If<Given, { count: true }, 'total'>
  | If<Given, { stats: object }, 'stats'>
  | If<Given, { corrections: true }, 'corrections'>;

/** The optional parts of a hit that the options ask for. */
type AskedOfHits<Given> =
  If<Given, { highlight: true | readonly unknown[] }, 'highlights'> | If<Given, { explain: true }, 'explanation'>;

/** What a hit holds of a stored document, by the options that were given. */
type Selected<Stored, Given> = [Given] extends [{ select: readonly (infer Path)[] }]
  ? unknown extends Stored
    ? Stored
    : [Path] extends [keyof Stored]
      ? Pick<Stored, Path>
      : Partial<Stored>
  : Stored;

/** A hit, without its group. */
type Member<Stored, Key extends Id, Given> = Hit<Selected<Stored, Given>, Key> &
  Required<Pick<Hit, AskedOfHits<Given>>>;

/** A hit, with its group if the options ask for one. */
type HitFor<Stored, Key extends Id, Given> = [Given] extends [{ distinct: object }]
  ? Omit<Member<Stored, Key, Given>, 'group'> & { group: Group<Member<Stored, Key, Given>> }
  : Member<Stored, Key, Given>;

/** A facet gives a `Date` as a string. */
type Shown<Value> = unknown extends Value
  ? FacetCount['value']
  : Value extends Date
    ? string
    : Extract<Value, FacetCount['value']>;

/** The type of a facet's values: a range's name, a bucket's start, or the field's own. */
type FacetValue<Value, Options> = Options extends { ranges: infer Ranges }
  ? `${keyof Ranges & (string | number)}`
  : Options extends { interval: infer Interval }
    ? Interval extends number
      ? number
      : string
    : 'ranges' extends keyof Options
      ? FacetCount['value']
      : Shown<Value>;

/** The counts of the facets that were asked for, by path. */
type FacetsFor<Doc, Asked> = Record<string, FacetCount[]> &
  (Asked extends readonly (infer Path extends string)[]
    ? { [One in Path]: FacetCount<Shown<KnownAt<Doc, One>>>[] }
    : { -readonly [Path in keyof Asked]-?: FacetCount<FacetValue<KnownAt<Doc, Path>, NonNullable<Asked[Path]>>>[] });

/** A `SearchResult` in which what was asked for is not optional. */
export type ResultFor<Doc, Stored, Key extends Id, Given> = Omit<SearchResult, 'hits' | 'facets'> &
  Required<Pick<SearchResult, AskedKeys<Given>>> & { hits: HitFor<Stored, Key, Given>[] } & ([Given] extends [
    { facets: infer Asked extends object },
  ]
    ? { facets: FacetsFor<Doc, Asked> }
    : Pick<SearchResult, 'facets'>);
