import type { NumenError } from '../errors.js';
import { withId } from '../schema/partial-documents.js';
import { parentsOf, property, setOwn, visitPath } from '../schema/paths.js';
import type { Id } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import { describe, isRecord } from '../schema/values.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import type { Loader } from './document-feed.js';
import { type DocumentReader, refusal } from './document-reader.js';

/** In UTF-16 units, and in patches: how much is checked between two chances to pause. */
const [STEP_CHARACTERS, STEP_PATCHES] = [2 ** 18, 256];

const NOTHING_PENDING = new PendingDocuments([]);

/** Top-level keys, and their new values. */
type Changes = Map<string, unknown>;

const isObject = (value: unknown): boolean => isRecord(value) || Array.isArray(value);

/** Whether a field holds the id and nothing else, as `meta` does in `{ meta: { id: 7 } }`. */
function isBareId(key: string, value: unknown, idPath: string): boolean {
  if (key === idPath) return true;
  if (!isRecord(value) || !idPath.startsWith(`${key}.`)) return false;
  const entries = Object.entries(value);
  return entries.length === 1 && isBareId(...entries[0], idPath.slice(key.length + 1));
}

/** The first value of a patch that JSON turns into null, with its key. A null removes a field, and nobody asked for that. */
function findNulled(patch: unknown): [key: string, value: unknown] | undefined {
  let found: [string, unknown] | undefined;
  JSON.stringify(patch, function (this: Record<string, unknown>, key, value) {
    const given = this[key];
    const number = value instanceof Number ? Number(value) : value;
    if (typeof number === 'number' ? !Number.isFinite(number) : value === null && given !== null)
      found ??= [key, given];
    return value;
  });
  return found;
}

/** The patches of one `update`, by id. A `DocumentFeed` fills it, as its reader and as its loader. */
export class Patches implements Loader {
  /** It stays empty, since nothing is written until every patch is known to be sound. */
  readonly pending = NOTHING_PENDING;
  private readonly changes = new Map<Id, Changes>();
  private readonly positions = new Map<Id, number>();
  private step = { characters: 0, patches: 0 };

  constructor(
    private readonly reader: DocumentReader,
    private readonly idField: string,
  ) {}

  /** Where the first patch for an id stands among them all. */
  positionOf(id: Id): number {
    return this.positions.get(id) as number;
  }

  /** In the order of their first patches. */
  get ids(): Id[] {
    return [...this.changes.keys()];
  }

  get isFull(): boolean {
    return this.step.characters >= STEP_CHARACTERS || this.step.patches >= STEP_PATCHES;
  }

  async flush(): Promise<void> {
    this.step = { characters: 0, patches: 0 };
  }

  /** A wrong value is refused even if its id is unknown, or a later patch would replace it. */
  read(patch: unknown, position: number): void {
    const { records, size } = this.reader.readAside(patch, position, 'patch');
    const [id, form] = [records.id(0), records.stored(0) as string];
    const nulled = form.includes('null') ? findNulled(patch) : undefined;
    if (nulled)
      throw refusal(
        'patch',
        position,
        id,
        `has ${describe(nulled[1])} in ${describe(nulled[0])}, which cannot be stored. To remove a field, give null`,
      );
    const changes: Changes = this.changes.get(id) ?? new Map();
    if (!this.changes.has(id)) this.positions.set(id, position);
    this.changes.set(id, changes);
    // From the stored form, which is a copy, and what `add` would keep of it.
    const copy = fromStoredForm(form) as Record<string, unknown>;
    for (const key of Object.keys(copy)) if (!isBareId(key, copy[key], this.idField)) changes.set(key, copy[key]);
    this.step.characters += size;
    this.step.patches++;
  }

  /** Whether a patch for this id sets or removes what lies at a path. */
  touches(id: Id, path: string): boolean {
    const changes = this.changes.get(id);
    return changes !== undefined && [...parentsOf(path), path].some((key) => changes.has(key));
  }

  applyTo(id: Id, document: object): object {
    const refuse = (problem: string): NumenError => refusal('patch', this.positionOf(id), id, problem);
    const fields: Record<string, unknown> = { ...document };
    for (const [key, value] of this.changes.get(id) ?? []) {
      const parent = Object.hasOwn(fields, key)
        ? undefined
        : parentsOf(key).find((start) => isObject(property(fields, start)));
      if (parent !== undefined)
        throw refuse(
          `has the path ${describe(key)}, but takes top-level fields. Give the whole of ${describe(parent)}`,
        );
      if (value === null) delete fields[key];
      else setOwn(fields, key, value);
    }
    const patched = withId(fields, this.idField, id);
    visitPath(patched, this.idField, (found) => {
      if (found !== id) throw refuse(`would change its id to ${describe(found)}`);
    });
    return patched;
  }
}
