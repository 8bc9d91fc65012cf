// The fields that a search names, as the index numbers them.
import type { FieldWeight } from '../../engine/query.js';
import { NumenError } from '../../errors.js';
import { rulesOf, type Schema, type Tolerance, weightOf } from '../../schema/settings.js';
import { namedFields } from '../../schema/vacant-fields.js';
import { describe } from '../../schema/values.js';
import { checkFieldWeights } from './fields.js';

/** An index that finds its own fields has no list to check a name against: the field may simply have no text yet. */
export function fieldNumber({ settings, fields }: Schema, path: string, use: string): number {
  const field = fields.indexOf(path);
  if (field >= 0 || (!settings.fields && path !== settings.idField)) return field;
  // The fields that it found are the keys of documents, and a scope must not learn those of others.
  const remedy = settings.fields ? `The fields are ${namedFields(fields).join(', ')}` : 'It holds the id';
  throw new NumenError('INVALID_QUERY', `${use} names ${describe(path)}, which is not searchable. ${remedy}`);
}

interface IndexFields {
  readonly all: readonly FieldWeight[];
  readonly tolerances: ReadonlyMap<number, Tolerance>;
}

const known = new WeakMap<Schema, IndexFields>();

export function indexFieldsOf(schema: Schema): IndexFields {
  const { settings, fields } = schema;
  let found = known.get(schema);
  if (found) return found;
  const paths = namedFields(fields).sort();
  const tolerances = new Map<number, Tolerance>();
  for (const path of paths) {
    const tolerate = rulesOf(settings, path)?.tolerate;
    if (tolerate) tolerances.set(fields.indexOf(path), tolerate);
  }
  found = { all: paths.map((path) => ({ field: fields.indexOf(path), weight: weightOf(settings, path) })), tolerances };
  known.set(schema, found);
  return found;
}

/** In order of path, so that scores add up in one order however the index came to number its fields. */
export function checkSearchedFields(option: unknown, schema: Schema, name: string): FieldWeight[] {
  return checkFieldWeights(option, name).flatMap(([path, weight]) => {
    const field = fieldNumber(schema, path, name);
    return field < 0 ? [] : [{ field, weight: weight ?? weightOf(schema.settings, path) }];
  });
}
