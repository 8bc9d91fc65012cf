import { uninitialisedBytes, utf8Length, writeUtf8 } from '../../../platform/bytes.js';
import { runAtOnce, runPaced, type Steps } from '../../../scheduling/pacing.js';
import { SerialQueue } from '../../../scheduling/serial-queue.js';
import type { DocumentCodec, RunPacker } from '../../document-codec.js';
import { DOCUMENT_SEPARATOR } from '../../store-format.js';
import { type Templates, templateFiller } from '../../templates.js';
import { packRun, RunExtent } from './run.js';

const BYTES_PER_STEP = 2 ** 15;

class FallbackPacker implements RunPacker {
  private readonly runs = new SerialQueue();
  private text: Uint8Array = new Uint8Array();

  async pack(documents: Templates): Promise<Uint8Array> {
    return this.runs.run(() => runPaced(this.fillAndPack(documents)));
  }

  release(): void {}

  private *fillAndPack(documents: Templates): Steps<Uint8Array> {
    const fill = templateFiller(documents);
    const ends: number[] = [];
    let end = 0;
    let stepEnd = BYTES_PER_STEP;
    for (const template of documents.templates) {
      end = this.writeLine(fill(template), end);
      ends.push(end);
      if (end < stepEnd) continue;
      stepEnd = end + BYTES_PER_STEP;
      yield;
    }
    return yield* packRun(this.text.subarray(0, end), ends);
  }

  private writeLine(form: string, start: number): number {
    if (start + 3 * form.length >= this.text.length) {
      const needed = start + utf8Length(form) + 1;
      if (needed > this.text.length) {
        const larger = uninitialisedBytes(needed + start);
        larger.set(this.text.subarray(0, start));
        this.text = larger;
      }
    }
    const end = start + writeUtf8(form, this.text, start);
    this.text[end] = DOCUMENT_SEPARATOR;
    return end + 1;
  }
}

export const FALLBACK_DOCUMENT_CODEC: DocumentCodec = {
  createPacker: () => new FallbackPacker(),

  unpackSync(run, first, count, mostBytes) {
    const extent = new RunExtent(run, first, count);
    return extent.byteLength > mostBytes ? undefined : runAtOnce(extent.text());
  },

  unpack: async (run, first, count) => runPaced(new RunExtent(run, first, count).text()),
};
