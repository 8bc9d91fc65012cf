import { utf8Text } from '../../platform/bytes.js';
import { inflate, inflateSync } from '../../platform/compression.js';
import type { Cache } from '../../scheduling/cache.js';
import { pause } from '../../scheduling/pacing.js';
import { SerialQueue } from '../../scheduling/serial-queue.js';
import { memoryOf } from '../records/block-cache.js';
import { placeAmong } from '../records/packed-documents.js';
import type { Section } from '../records/sections.js';

/** A block that is longer than this, deflated, is inflated off the event loop where the caller can wait. */
const LARGE_BLOCK = 65536;
/** One at a time for the whole process, so that Node's pool stays free. */
const INFLATIONS = new SerialQueue();

/** Stored documents in deflated blocks, a line each. */
export class DeflatedDocuments {
  /** By block, the inflations that have not ended. */
  private readonly inflating = new Map<number, Promise<string[]>>();

  constructor(
    private readonly section: Section,
    /** Where each block starts, and then where the last one ends. */
    private readonly offsets: readonly number[],
    /** The first document of each block. */
    private readonly starts: readonly number[],
    private readonly cache: Cache<number>,
  ) {}

  stored(document: number): string {
    const block = placeAmong(this.starts, document);
    const forms =
      (this.cache.get(block) as string[] | undefined) ??
      this.section.decode(() => this.remember(block, inflateSync(this.read(block))));
    return forms[document - this.starts[block]];
  }

  storedSoon(document: number): string | Promise<string> {
    const block = placeAmong(this.starts, document);
    if (this.offsets[block + 1] - this.offsets[block] <= LARGE_BLOCK || this.cache.get(block))
      return this.stored(document);
    return (this.inflating.get(block) ?? this.inflate(block)).then(async (forms) => {
      // Decoding took a while, and so will parsing.
      await pause();
      return forms[document - this.starts[block]];
    });
  }

  private read(block: number): Uint8Array {
    return this.section.read(this.offsets[block], this.offsets[block + 1] - this.offsets[block]);
  }

  private inflate(block: number): Promise<string[]> {
    // Read now, since the file may be closed before its turn comes.
    const deflated = this.read(block);
    const forms = INFLATIONS.run(() => inflate(deflated))
      .then((bytes) => this.remember(block, bytes))
      .catch((error) => Promise.reject(this.section.unreadable(error)))
      .finally(() => this.inflating.delete(block));
    this.inflating.set(block, forms);
    return forms;
  }

  private remember(block: number, bytes: Uint8Array): string[] {
    const text = utf8Text(bytes);
    const forms = text.split('\n');
    this.cache.keep(block, forms, memoryOf(text, forms.length));
    return forms;
  }
}
