// Fields that have the same rules share a plan.
import type { FieldWeight } from '../../engine/query.js';
import type { Schema, Tolerance } from '../../schema/settings.js';
import { namedFields } from '../../schema/vacant-fields.js';
import type { TreeText } from '../parse/query-tree.js';
import type { SearchRequest } from '../request.js';

export interface FieldGroup {
  /** That of the search, with the options of one text in these fields. */
  readonly request: SearchRequest;
  readonly scale: number;
}

const stricterOf = (a: Tolerance, b = a): Tolerance => ({
  typos: a.typos && b.typos,
  forms: a.forms && b.forms,
  inside: a.inside && b.inside,
});
/** Typos weigh most, so that the fields which take none are asked first. */
const loosenessOf = ({ typos, forms, inside }: Tolerance): number =>
  4 * Number(typos) + 2 * Number(forms) + Number(inside);

/** All that some texts search, in order of path. A field has the weight that the first of them gives it. */
export function fieldsOfAll(
  texts: readonly TreeText[],
  request: SearchRequest,
  { fields: paths }: Schema,
): readonly FieldWeight[] {
  if (texts.every(({ fields }) => !fields)) return request.fields;
  const all = texts.flatMap(({ fields }) => fields ?? request.fields);
  const byField = new Map(all.toReversed().map((one) => [one.field, one]));
  return [...byField.values()].sort((a, b) => (paths[a.field] < paths[b.field] ? -1 : 1));
}

/** The strictest first. `all` are the fields of the whole query. */
export function fieldGroupsOf(
  text: TreeText,
  all: readonly FieldWeight[],
  request: SearchRequest,
  schema: Schema,
): FieldGroup[] {
  const groups = new Map<string, { fields: FieldWeight[]; tolerate: Tolerance; scale: number }>();
  for (const searched of text.fields ?? request.fields) {
    const tolerate = stricterOf(text.tolerate, request.fieldTolerances.get(searched.field));
    const scale = searched.weight / (all.find(({ field }) => field === searched.field) as FieldWeight).weight;
    const key = `${loosenessOf(tolerate)} ${scale}`;
    if (!groups.get(key)?.fields.push(searched)) groups.set(key, { fields: [searched], tolerate, scale });
  }
  const { match, prefix, syntax } = text;
  const count = namedFields(schema.fields).length;
  return [...groups.values()]
    .sort((a, b) => loosenessOf(a.tolerate) - loosenessOf(b.tolerate))
    .map(({ fields, tolerate, scale }) => {
      const fieldNumbers = fields.length === count ? null : fields.map(({ field }) => field);
      return { request: { ...request, match, prefix, syntax, tolerate, fields, fieldNumbers }, scale };
    });
}
