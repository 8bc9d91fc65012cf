// What a document keeps for the filter `some`.
import { itemsAt, valuesIn } from '../../query/execute/document-filter.js';
import { parentsOf } from '../../schema/paths.js';
import type { Filterable } from '../../schema/settings.js';
import { fromStoredForm } from '../../schema/stored-form.js';
import type { Json } from './cluster.js';
import { nameOf, toClusterValue } from './layout.js';

/** Gives a document's fields for its items, from its stored form. Undefined if no filterable field lies within an object. */
export function itemFieldsFor(filterable: Filterable): ((form: string) => Json) | undefined {
  const parents = [...new Set(filterable.flatMap(([path]) => parentsOf(path)))];
  if (parents.length === 0) return undefined;
  return (form) => {
    const stored = fromStoredForm(form);
    const fields = { single: [] as string[], items: [] as Json[] };
    for (const parent of parents) {
      const items = itemsAt(stored, parent);
      if (items.length === 1) fields.single.push(nameOf(parent));
      const members = filterable.filter(([path]) => path.startsWith(`${parent}.`));
      for (const item of items.length > 1 ? items : []) {
        const values = members.map(([path, type]) => [
          nameOf(path),
          valuesIn(item, { path: path.slice(parent.length + 1), type }).map(toClusterValue),
        ]);
        fields.items.push({ path: nameOf(parent), filter: Object.fromEntries(values) });
      }
    }
    return fields;
  };
}
