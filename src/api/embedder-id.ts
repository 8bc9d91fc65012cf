// The id of an embedder from `loadEmbedder`, and the only place that knows of the shorter one that release 0.1 recorded.
import type { Settings } from '../schema/settings.js';

export function embedderId(name: string, dtype: string, maxTokens: number, prefixed: string): string {
  return `${name} (dtype ${dtype}, maxTokens ${maxTokens}, prefixed ${prefixed})`;
}

/** Release 0.1 recorded the name alone. */
const nameIn = (id: string): string => id.replace(/ \(dtype [^,]+, maxTokens \d+, prefixed [a-z+]+\)$/, '');

export const isRecordedAs = (id: string, recorded: string | undefined): boolean =>
  recorded === id || recorded === nameIn(id);

/** An index's settings, with the whole id of the wanted embedder where they hold only its name. */
export function withFullId(existing: Settings, wanted: Settings): Settings {
  const [{ vectors }, embedder] = [existing, wanted.vectors?.embedder];
  const isShort = embedder !== undefined && vectors?.embedder !== embedder && isRecordedAs(embedder, vectors?.embedder);
  return vectors && isShort ? { ...existing, vectors: { ...vectors, embedder } } : existing;
}
