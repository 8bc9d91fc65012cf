// Which keys of a page's front matter its passages store. The others may be private, and an index is often published.
import type { IndexOptions } from '../index.js';
import type { Row } from '../input/json.js';
import { project } from '../schema/projection.js';
import { renamed, renamesOf, Spellings } from './spellings.js';

const ALWAYS_STORED = ['description', 'tags'];
/** A passage has these whatever its front matter says. */
const OWN_FIELDS = [
  'file',
  'anchor',
  'title',
  'heading',
  'headings',
  'text',
  'pageNames',
  'names',
  'shortNames',
  'line',
  'endLine',
];

/** As dotted paths. */
export function pageKeysOf({ fields, filterable, idField = 'id' }: IndexOptions): string[] {
  const paths = new Set([...ALWAYS_STORED, ...Object.keys(fields ?? {}), ...Object.keys(filterable ?? {})]);
  return [...paths].filter((path) => ![...OWN_FIELDS, idField].includes(path.split('.')[0])).sort();
}

export function valuesOfKeys(frontMatter: Row, keys: readonly string[]): Row {
  const spellings = new Spellings(keys.flatMap((path) => [path, path.split('.')[0]]));
  const renames = renamesOf(Object.keys(frontMatter), (name) => spellings.of(name));
  return project(renamed(frontMatter, renames), keys) as Row;
}
