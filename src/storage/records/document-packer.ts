import type { DocumentCodec, RunPacker } from '../../engine/document-codec.js';
import { awaitedLater } from '../../scheduling/awaited-later.js';
import type { LooseDocuments } from './loose-documents.js';
import { PackedDocuments } from './packed-documents.js';

/** In UTF-16 units. Each run has a dictionary that is not compressed, so a shorter one compresses worse. */
export const RUN_CHARACTERS = 2 ** 20;
/** The most that waits for the engine. It is the same on any machine, so that segments end at the same documents. */
const MOST_WAITING = 3.5 * RUN_CHARACTERS;

interface Packing {
  readonly packed: Promise<Uint8Array>;
  readonly count: number;
  readonly characters: number;
}

/** Has the engine compress one run after another, while the caller prepares the next. */
export class DocumentPacker {
  /** The runs that have been waited for. */
  readonly documents: PackedDocuments;
  private readonly packing: Packing[] = [];
  private packer: RunPacker | undefined;

  constructor(private readonly codec: DocumentCodec) {
    this.documents = new PackedDocuments(codec);
  }

  /** Starts a run, if there are documents. It resolves when there is room for more. */
  async pack(loose: LooseDocuments): Promise<void> {
    const { templates, characters } = loose;
    if (templates.length === 0) return;
    this.packer ??= this.codec.createPacker();
    const packed = awaitedLater(this.packer.pack(loose));
    this.packing.push({ packed, count: templates.length, characters });
    while (this.packing.reduce((sum, run) => sum + run.characters, 0) > MOST_WAITING) await this.awaitOldest();
  }

  /** Takes a run as it is. */
  copy(packed: Uint8Array, count: number): void {
    this.packing.push({ packed: Promise.resolve(packed), count, characters: 0 });
  }

  async finish(): Promise<PackedDocuments> {
    try {
      while (this.packing.length > 0) await this.awaitOldest();
      return this.documents;
    } finally {
      this.release();
    }
  }

  release(): void {
    this.packer?.release();
    this.packer = undefined;
  }

  private async awaitOldest(): Promise<void> {
    const { packed, count } = this.packing.shift() as Packing;
    this.documents.add(await packed, count);
  }
}
