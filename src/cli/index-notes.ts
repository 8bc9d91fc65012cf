// What the command line remembers of an index between runs, under one key of its metadata. A program's export
// carries that, so the notes name no file.
import type { AnchorStyle } from '../documents/anchor-styles.js';
import type { SearchIndex } from '../index.js';
import { isRecord } from '../schema/values.js';
import type { PointColumns } from './cell-reader.js';
import type { EmbedderChoice } from './embedder-flags.js';

export interface IndexNotes {
  /** How to load its embedder. */
  readonly embedder?: EmbedderChoice | undefined;
  /** Of an index of passages: their greatest length, and by a hash of each file's name, one of how it was last read. */
  readonly passages?: { readonly maxLength: number; readonly files: Readonly<Record<string, string>> } | undefined;
  /** Whether its list of fields stands for every string, so that new ones are to be added. See `found-fields.ts`. */
  readonly findsFields?: boolean | undefined;
  /** As the flags of these names last gave them, so that later files are read in the same way. */
  readonly list?: readonly string[] | undefined;
  readonly include?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  readonly anchors?: AnchorStyle | undefined;
  readonly fillDown?: string | undefined;
  readonly point?: readonly PointColumns[] | undefined;
}

const KEY = 'numenCommand';

export function notesOf({ metadata }: Pick<SearchIndex, 'metadata'>): IndexNotes {
  return isRecord(metadata) && isRecord(metadata[KEY]) ? metadata[KEY] : {};
}

/** A program's own metadata stays, if it is an object. Any other value leaves no place for notes. */
export async function commitNotes(index: Pick<SearchIndex, 'metadata' | 'commit'>, notes: IndexNotes): Promise<void> {
  const { metadata = {} } = index;
  const merged = { ...notesOf(index), ...JSON.parse(JSON.stringify(notes)) };
  const isNew = JSON.stringify(merged) !== JSON.stringify(notesOf(index));
  if (isNew && isRecord(metadata)) await index.commit({ metadata: { ...metadata, [KEY]: merged } });
}

/** Metadata without the notes, which may name a folder on this machine. Undefined if it has none. */
export function withoutNotes(metadata: unknown): object | undefined {
  if (!isRecord(metadata) || !(KEY in metadata)) return undefined;
  const { [KEY]: _notes, ...own } = metadata;
  return own;
}
