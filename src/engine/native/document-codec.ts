import type { DocumentCodec, PackedRun, RunPacker } from '../document-codec.js';
import type { SegmentIndex } from '../engine.js';
import type { Addon, BuiltSegment, Handle } from './addon.js';
import { guarded, guardedLater } from './failures.js';

const sourceOf = (run: PackedRun): Uint8Array | Handle =>
  'index' in run ? (run.index as SegmentIndex & BuiltSegment).handle : run;
export const startOf = (run: PackedRun): number => ('index' in run ? run.start : 0);

export class NativeDocumentCodec implements DocumentCodec {
  constructor(
    private readonly addon: Addon,
    private readonly quotas: { readonly searches: Handle; readonly loads: Handle },
  ) {}

  createPacker(): RunPacker {
    const { addon, quotas } = this;
    const packer = addon.createPacker();
    return {
      pack: ({ templates, strings, scalars }) => {
        const longest = strings.reduce((most, { length }) => Math.max(most, length), 0);
        const [lines, list] = [templates.join('\n'), JSON.stringify(scalars)];
        return guardedLater(() => addon.pack(packer, lines, strings, longest, list, quotas.loads));
      },
      release: () => addon.release(packer),
    };
  }

  unpackSync(run: PackedRun, first: number, count: number, mostBytes: number): string | undefined {
    return guarded(() => this.addon.unpackSync(sourceOf(run), startOf(run), run.byteLength, first, count, mostBytes));
  }

  unpack(run: PackedRun, first: number, count: number): Promise<string> {
    const { addon, quotas } = this;
    return guardedLater(() => addon.unpack(sourceOf(run), startOf(run), run.byteLength, first, count, quotas.searches));
  }
}
