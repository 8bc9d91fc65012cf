// `numen alter` on an index of passages, which stores only the keys of front matter that its options name.
import { messageOf, NumenError } from '../errors.js';
import { endingOf } from '../input/file-names.js';
import { SECTIONED } from '../input/files.js';
import type { Row } from '../input/json.js';
import { readPageFields } from '../input/page-fields.js';
import { joined, readText } from '../input/text.js';
import { mentions } from '../schema/paths.js';
import { describe } from '../schema/values.js';
import { pathOfFile } from './file-ids.js';
import { valuesOfKeys } from './page-keys.js';

/** Gives a passage the keys that are newly named, from its file, and takes away those that no longer are. */
export function withPageKeys(
  before: readonly string[],
  after: readonly string[],
  { index, encoding }: { index: string; encoding?: string | undefined },
): (passage: Row) => Promise<Row> {
  const added = after.filter((key) => !before.includes(key));
  const dropped = before.filter((key) => !after.includes(key));
  const changed = new Set([...added, ...dropped].flatMap((key) => [key, key.split('.')[0]]));
  // The passages of a file follow each other.
  let last: { file: string; fields: Row } | undefined;

  async function frontMatterOf(file: string): Promise<Row> {
    if (last?.file === file) return last.fields;
    const path = pathOfFile(file, index);
    if (!['markdown', 'html'].includes(SECTIONED.get(endingOf(path)) ?? '')) return {};
    const source = await joined(readText(path, encoding)).catch((error) => {
      const need = `The index does not store ${added.map(describe).join(', ')}, so its files must be read again`;
      throw new NumenError('INVALID_DOCUMENT', `${need}. ${messageOf(error)}`);
    });
    last = { file, fields: readPageFields(source, path).fields };
    return last.fields;
  }

  return async (passage) => {
    if (typeof passage.file !== 'string') return passage;
    const isStored = added.every((key) => mentions(passage, key));
    const values = valuesOfKeys(isStored ? passage : await frontMatterOf(passage.file), after);
    return Object.fromEntries([
      ...Object.entries(passage).filter(([key]) => !changed.has(key)),
      ...Object.entries(values).filter(([key]) => changed.has(key)),
    ]);
  };
}
