// The bytes of the log: a line for each small commit. See docs/format.md.
import type { Engine } from '../../engine/engine.js';
import { corrupt } from '../../errors.js';
import { base64Bytes, base64Text, utf8Bytes, utf8Text } from '../../platform/bytes.js';
import type { Filterable, Id } from '../../schema/settings.js';
import type { Values } from '../../schema/values.js';
import type { Changes } from '../changes.js';
import { PendingDocuments } from '../pending-documents.js';

const LINE_FEED = 0x0a;
/** A line feed, eight hex digits and a space. */
const HEAD_BYTES = 10;

interface LoggedBatch {
  readonly ids: Id[];
  readonly texts: string[];
  readonly fields: number[];
  readonly ends: number[];
  readonly values: (Values | null)[][];
  readonly stored: string[];
  readonly vectors: string[];
  readonly weight: number;
}

/** What a commit changes besides documents. Each key is there only if it has changed. */
export interface CommitFacts {
  readonly fields?: readonly string[] | undefined;
  readonly metadata?: unknown;
}

export interface LoggedCommit extends CommitFacts {
  /** The write number of the first document that it adds. */
  readonly first?: number | undefined;
  readonly added: readonly LoggedBatch[];
  readonly removed: readonly number[];
}

function loggedBatch({ batch, records, characters }: PendingDocuments): LoggedBatch {
  return {
    ids: records.ids,
    texts: batch.texts,
    fields: batch.fields,
    ends: batch.ends,
    values: records.rawValues,
    stored: records.loose.templates.map((_, document) => records.stored(document) as string),
    vectors: batch.vectors.map(base64Text),
    weight: characters,
  };
}

export function pendingOf(logged: LoggedBatch, filterable: Filterable): PendingDocuments {
  const pending = new PendingDocuments(filterable);
  const { ids, texts, fields, ends, values, stored, vectors, weight } = logged;
  Object.assign(pending.batch, { texts, fields, ends, vectors: vectors.map(base64Bytes) });
  for (const id of ids) pending.records.ids.push(id);
  for (const form of stored) pending.records.loose.add(form);
  for (const [field, column] of values.entries())
    pending.records.rawValues[field] = column.map((value) => value ?? undefined);
  pending.characters = weight;
  return pending;
}

/** A line whose checksum is still to be filled in. */
export function lineOf(changes: readonly Changes[], { fields, metadata }: CommitFacts): Uint8Array {
  const commit: LoggedCommit = {
    first: changes.find(({ added }) => added.length > 0)?.first,
    added: changes.flatMap(({ added }) => added.map(loggedBatch)),
    removed: changes.flatMap(({ removed }) => removed),
    fields,
    metadata,
  };
  return utf8Bytes(`\n00000000 ${JSON.stringify(commit)}\n`);
}

/** A checksum holds for one place in one log, so what a disk has left of another file is never taken for a commit. */
export class LineChecker {
  private readonly seed: number;

  constructor(
    private readonly engine: Pick<Engine, 'checksum'>,
    name: string,
  ) {
    this.seed = Number.parseInt(name.slice(0, 8), 16);
  }

  /** Fills in the checksum of a line that starts at `offset` in the log. */
  sign(line: Uint8Array, offset: number): void {
    line.set(utf8Bytes(this.headOf(line, offset)));
  }

  /** Each line of `bytes`, which start at `offset` in the log, up to a tail that was never written whole. */
  *linesOf(bytes: Uint8Array, offset: number, path: string): Generator<Uint8Array> {
    let start = 0;
    for (let line = this.lineAt(bytes, 0, offset); line; line = this.lineAt(bytes, start, offset)) {
      yield line;
      start += line.length;
    }
    // A line is begun only once the one before it is on disk.
    for (let later = bytes.indexOf(LINE_FEED, start + 1); later > 0; later = bytes.indexOf(LINE_FEED, later + 1))
      if (this.lineAt(bytes, later, offset)) throw corrupt(path, `the commit at byte ${offset + start} is damaged`);
  }

  private lineAt(bytes: Uint8Array, start: number, offset: number): Uint8Array | undefined {
    const line = bytes.subarray(start, bytes.indexOf(LINE_FEED, start + 1) + 1);
    const isWhole =
      line.length > HEAD_BYTES && utf8Text(line.subarray(0, HEAD_BYTES)) === this.headOf(line, offset + start);
    return isWhole ? line : undefined;
  }

  private headOf(line: Uint8Array, offset: number): string {
    const checksum = (this.engine.checksum(line.subarray(HEAD_BYTES)) ^ this.seed ^ offset) >>> 0;
    return `\n${checksum.toString(16).padStart(8, '0')} `;
  }
}

export const commitOf = (line: Uint8Array): LoggedCommit => JSON.parse(utf8Text(line.subarray(HEAD_BYTES)));
