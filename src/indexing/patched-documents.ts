import type { TextBatch } from '../analysis/text-batch.js';
import type { NumenError } from '../errors.js';
import { mustPause, pause, runPaced, type Steps } from '../scheduling/pacing.js';
import { modelTextsOf } from '../schema/model-text.js';
import { withId } from '../schema/partial-documents.js';
import { mentions } from '../schema/paths.js';
import type { Id } from '../schema/settings.js';
import { fromStoredForm } from '../schema/stored-form.js';
import { describe } from '../schema/values.js';
import type { IndexState } from '../storage/index-state.js';
import type { Documents } from './document-feed.js';
import { type DocumentReader, refusal } from './document-reader.js';
import type { Patches } from './patches.js';

/** In UTF-16 units of stored form. The documents past this are read only as they are written. */
const MOST_READ_AHEAD = 2 ** 16;

/** The documents that some patches make of the stored ones. Use it in the writer's turn, so that no write falls between. */
export class PatchedDocuments {
  readonly missing: Id[] = [];
  private readonly ids: readonly Id[];
  private done = 0;
  /** For each document that no batch has taken yet: its vector, if a model would give that again. */
  private readonly vectors: (Uint8Array | undefined)[] = [];
  private characters = 0;

  constructor(
    private readonly state: IndexState,
    private readonly reader: DocumentReader,
    private readonly patches: Patches,
  ) {
    this.ids = patches.ids;
  }

  /** An array if they are few, since that is written at once. */
  async read(): Promise<Documents> {
    const first: object[] = [];
    if (!this.state.findsAtOnce(1)) await runPaced(this.state.readIds());
    while (this.done < this.ids.length) {
      if (this.characters >= MOST_READ_AHEAD) return this.streamAfter(first);
      const document = await this.next();
      if (document) first.push(document);
    }
    return first;
  }

  /** Call for each batch, in order. */
  keepVectors(batch: TextBatch): void {
    for (const [at, vector] of this.vectors.splice(0, batch.ends.length).entries())
      if (vector) batch.vectors[at] = vector;
  }

  private async *streamAfter(first: readonly object[]): AsyncGenerator<object> {
    yield* first;
    for (let document = await this.next(); document; document = await this.next()) yield document;
  }

  private async next(): Promise<object | undefined> {
    const { state } = this;
    while (this.done < this.ids.length) {
      if (this.done > 0 && mustPause()) await pause();
      const id = this.ids[this.done++];
      const found = state.find(id);
      if (!found) {
        this.missing.push(id);
        continue;
      }
      const reading = found.records.storedSoon(found.document) as string | Promise<string>;
      const form = typeof reading === 'string' ? reading : await reading;
      const stored = withId(fromStoredForm(form), state.settings.idField, id);
      const isLacking = (path: string): boolean => !mentions(stored, path) && !this.patches.touches(id, path);
      if (state.fields.some(isLacking) || state.settings.filterable.some(([path]) => isLacking(path)))
        await runPaced(this.requireNoLoss(id, isLacking));
      const patched = this.patches.applyTo(id, stored);
      this.characters += form.length;
      if (state.settings.vectors && !state.engine.model)
        this.vectors.push(this.readAlike(stored, patched) ? state.vectorOf(id) : undefined);
      return patched;
    }
    return undefined;
  }

  /** A getter can give words and filter values that the stored JSON lacks, and writing that again would drop them. */
  private *requireNoLoss(id: Id, isLacking: (path: string) => boolean): Steps<void> {
    const { state } = this;
    const refuse = (path: string): NumenError =>
      refusal(
        'patch',
        this.patches.positionOf(id),
        id,
        `is for a document whose JSON lacks its field ${describe(path)}, which an update would lose. Replace it with add`,
      );
    for (const [field, path] of state.fields.entries())
      if (isLacking(path) && state.hasWordsIn(id, field)) throw refuse(path);
    for (const [field, [path]] of state.settings.filterable.entries())
      if (isLacking(path) && (yield* state.valuesOf(id, [field]))[0] !== undefined) throw refuse(path);
  }

  /** Whether a model would read the same text in both. */
  private readAlike(...documents: [object, object]): boolean {
    const [a, b] = documents.map((document) => modelTextsOf(this.reader.readAside(document, 0, 'document').batch)[0]);
    return a === b;
  }
}
