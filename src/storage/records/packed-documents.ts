import type { DocumentCodec, PackedRun, Run } from '../../engine/document-codec.js';
import { firstFailing } from '../../platform/bisection.js';
import { pause } from '../../scheduling/pacing.js';

/** In bytes. A longer document is decoded off the event loop, where the caller can wait. */
const LARGE_DOCUMENT = 2 ** 18;
const ANY_LENGTH = 2 ** 32;

/** The position of the last of some ascending numbers that is not above the document. */
export function placeAmong(starts: ArrayLike<number>, document: number): number {
  return firstFailing(1, starts.length, (at) => starts[at] <= document) - 1;
}

/** Stored documents in compressed runs, in memory or in a file. */
export class PackedDocuments {
  readonly runs: Run[] = [];
  count = 0;
  byteLength = 0;
  private readonly firsts: number[] = [];

  constructor(
    private readonly codec: DocumentCodec,
    /** Makes a failure to decode into an error that names the file. */
    private readonly explain: (error: unknown) => unknown = (error) => error,
  ) {}

  add(packed: PackedRun, count: number): void {
    this.runs.push({ first: this.count, count, packed });
    this.firsts.push(this.count);
    this.count += count;
    this.byteLength += packed.byteLength;
  }

  stored(document: number): string {
    return this.readUpTo(ANY_LENGTH, document) as string;
  }

  storedSoon(document: number): string | Promise<string> {
    return this.readUpTo(LARGE_DOCUMENT, document) ?? this.readLater(this.runOf(document), document, 1);
  }

  async formsOf(run: Run): Promise<string[]> {
    const forms = (await this.readLater(run, run.first, run.count)).split('\n');
    if (forms.length !== run.count) throw this.explain(new Error('A run has the wrong number of documents'));
    return forms;
  }

  private runOf(document: number): Run {
    return this.runs[placeAmong(this.firsts, document)];
  }

  private readUpTo(mostBytes: number, document: number): string | undefined {
    try {
      const { packed, first } = this.runOf(document);
      return this.codec.unpackSync(packed, document - first, 1, mostBytes);
    } catch (error) {
      throw this.explain(error);
    }
  }

  private async readLater({ packed, first }: Run, document: number, count: number): Promise<string> {
    const text = await this.codec
      .unpack(packed, document - first, count)
      .catch((error) => Promise.reject(this.explain(error)));
    // Making the string took a while, and so will parsing it.
    await pause();
    return text;
  }
}
