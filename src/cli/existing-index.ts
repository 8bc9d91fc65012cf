import { type IndexOptions, openIndex, type SearchIndex } from '../index.js';
import { type EmbedderFlags, lazyEmbedderAt } from './embedder-flags.js';

/** As a writer, with its embedder. Looking for that also fails where there is no index, which a writer would create. */
export async function openExisting(
  folder: string,
  options?: IndexOptions,
  flags: EmbedderFlags = {},
): Promise<SearchIndex> {
  const embedder = await lazyEmbedderAt(folder, flags);
  return (await openIndex(folder, { ...options, embedder })) as SearchIndex;
}
