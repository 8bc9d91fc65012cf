// The paths of a document type, and the filters on them.
import type { Box, Circle, GivenPoint } from '../../schema/points.js';

/** The type of documents when none is given. */
export type AnyDocument = Record<string, unknown>;

/** What a path meets in a value: the items of an array, or the value. */
type Item<Value> = Value extends readonly (infer Inner)[] ? Item<Inner> : NonNullable<Value>;
/** Where a path ends. */
type Leaf = string | number | boolean | bigint | Date;

/** The dotted paths of a document type, through objects and arrays, five levels deep. */
export type FieldPath<Doc> = Doc extends unknown ? PathsBelow<Doc, []> : never;

/** `Depth` has an item for each level above. */
type PathsBelow<Doc, Depth extends unknown[]> = string extends keyof Doc
  ? string
  : Depth['length'] extends 5
    ? string
    : Doc extends Leaf
      ? never
      : { [Key in keyof Doc & string]: Key | `${Key}.${PathsBelow<Item<Doc[Key]>, [...Depth, Key]>}` }[keyof Doc &
          string];

/** The type at a dotted path, in whichever members of a union have it. */
export type ValueAt<Doc, Path> = Doc extends unknown
  ? Path extends keyof Doc
    ? Item<Doc[Path]>
    : Path extends `${infer Key extends keyof Doc & string}.${infer Rest}`
      ? ValueAt<Item<Doc[Key]>, Rest>
      : never
  : never;

/** The same, but unknown for a path that the type does not spell out. */
export type KnownAt<Doc, Path> = [ValueAt<Doc, Path>] extends [never] ? unknown : ValueAt<Doc, Path>;

/** A date may be given in any of its three forms, whichever the documents use. */
type Operand<Value> = [Value] extends [boolean]
  ? boolean
  : [Value] extends [string | number]
    ? Value | Date
    : [Value] extends [Date]
      ? Date | string | number
      : Date | string | number | boolean;

/** A string, for an operator that only keywords have. */
type IfKeyword<Value> = [Extract<Value, string>] extends [never] ? never : string;

/** A value to equal, `null` for a missing value, or operators that must all hold. */
export type Condition<Value> =
  | Value
  | null
  | {
      gt?: Value;
      gte?: Value;
      lt?: Value;
      lte?: Value;
      in?: readonly (Value | null)[];
      startsWith?: IfKeyword<Value>;
      anyCase?: IfKeyword<Value>;
    };

/** For a point: a circle or a box that holds it. */
interface AreaCondition {
  /** The area, with its edge. */
  within: (GivenPoint & Pick<Circle, 'meters'>) | Box;
}

/** For an array of objects. */
interface ItemCondition<Item> {
  /** One item meets all of it. */
  some: Where<Item>;
}

/** What a filter may ask of a field of this type. */
type ConditionOn<Value> = unknown extends Value
  ? Condition<Operand<unknown>> | AreaCondition | ItemCondition<AnyDocument>
  : [Value] extends [GivenPoint | { type: string; coordinates: readonly unknown[] }]
    ? AreaCondition | ItemCondition<Value> | null
    : [Value] extends [Leaf]
      ? Condition<Operand<Value>>
      : Condition<Operand<Value>> | ItemCondition<Exclude<Value, Leaf>>;

/** Conditions on filterable fields, and on the id. All of them must hold. */
export type Where<Doc = AnyDocument> =
  string extends FieldPath<Doc>
    ? { readonly [path: string]: ConditionOn<unknown> | Where<Doc> | readonly Where<Doc>[] }
    : { readonly [Path in FieldPath<Doc>]?: ConditionOn<KnownAt<Doc, Path>> } & {
        readonly and?: readonly Where<Doc>[];
        readonly or?: readonly Where<Doc>[];
        readonly not?: Where<Doc>;
      };
