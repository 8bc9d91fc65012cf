import { type IndexOptions, openIndex, type SearchIndex } from '../index.js';

/** A writer alone would create an index where there is none. */
export async function openExisting(folder: string, options?: IndexOptions): Promise<SearchIndex> {
  await (await openIndex(folder, { readOnly: true })).close();
  return (await openIndex(folder, options)) as SearchIndex;
}
