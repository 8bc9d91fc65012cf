// The id of an embedder from `loadEmbedder`, and the only place that knows of the shorter one that release 0.1 recorded.
import type { Settings } from '../schema/settings.js';

export function embedderId(name: string, dtype: string, maxTokens: number, prefixed: string): string {
  return `${name} (dtype ${dtype}, maxTokens ${maxTokens}, prefixed ${prefixed})`;
}

/** Release 0.1 recorded the name alone. */
const nameIn = (id: string): string => id.replace(/ \(dtype [^,]+, maxTokens \d+, prefixed [a-z+]+\)$/, '');

export const isRecordedAs = (id: string, recorded: string | undefined): boolean =>
  recorded === id || recorded === nameIn(id);

function withId(settings: Settings, embedder: string | undefined): Settings {
  const { vectors } = settings;
  return !vectors || vectors.embedder === embedder ? settings : { ...settings, vectors: { ...vectors, embedder } };
}

/** An index's settings, with the whole id of the wanted embedder where they hold only its name. */
export function withFullId(existing: Settings, wanted: Settings): Settings {
  const id = wanted.vectors?.embedder;
  return id !== undefined && isRecordedAs(id, existing.vectors?.embedder) ? withId(existing, id) : existing;
}

/** The reverse, for a copy of an index whose last commit is of format 1, which release 0.1 must be able to open. */
export function withIdOfFormat(format: number, settings: Settings): Settings {
  const id = settings.vectors?.embedder;
  return format === 1 && id !== undefined ? withId(settings, nameIn(id)) : settings;
}
