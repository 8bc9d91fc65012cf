// Makes segments of the documents in a log.
import type { Engine } from '../../engine/engine.js';
import { corrupt, NumenError } from '../../errors.js';
import { firstFailing } from '../../platform/bisection.js';
import type { Directory } from '../../platform/folder/directory.js';
import { readLogFile } from '../../platform/folder/log-file.js';
import { pushAll } from '../../platform/push-all.js';
import { runPaced, type Steps } from '../../scheduling/pacing.js';
import type { Filterable } from '../../schema/settings.js';
import type { PendingDocuments } from '../pending-documents.js';
import { type Segment, type SegmentView, viewOf, without } from '../segment.js';
import { SegmentDraft } from '../segment-draft.js';
import { commitOf, LineChecker, pendingOf } from './log-format.js';
import type { LogEntry, Manifest, WriteRange } from './manifest.js';

/** Documents whose write numbers follow one another. */
interface Part {
  readonly first: number;
  readonly batches: readonly PendingDocuments[];
  readonly segment: Segment;
}

const LINES_PER_STEP = 64;

/** What the commits of a log come to. The caller must release it. */
export class Replay {
  private constructor(
    public fields: readonly string[],
    public metadata: unknown,
    /** Of the whole commits. */
    public byteLength = 0,
    private readonly removed: number[] = [],
    /** Each is over twice as large as the next, so a reader that follows a log has few, and builds little each time. */
    private parts: readonly Part[] = [],
  ) {}

  /** `known` is an earlier replay under the same commit of the manifest. It is given back if nothing is new. */
  static async of(manifest: Manifest, directory: Directory, engine: Engine, known?: Replay): Promise<Replay> {
    const last = known ?? new Replay(manifest.fields, manifest.metadata);
    if (!manifest.log) return last;
    const path = directory.pathOf(manifest.log.name);
    const bytes = await readLogFile(path, last.byteLength);
    const replay = new Replay(last.fields, last.metadata, last.byteLength, [...last.removed], last.parts);
    const added = await runPaced(replay.read(bytes, manifest.log, manifest.settings.filterable, engine, path));
    if (replay.byteLength === last.byteLength) return last;
    if (added) replay.addPart(added.first, added.batches, engine, manifest.settings.filterable);
    for (const { segment } of replay.parts.slice(0, added ? -1 : undefined)) segment.hold();
    await replay.parts.at(-1)?.segment.building?.catch((error) => {
      replay.release();
      throw error;
    });
    return replay;
  }

  /** The views of the manifest, as the log leaves them. */
  appliedTo(committed: readonly SegmentView[], path: string): SegmentView[] {
    const views = [...committed, ...this.parts.map(({ segment }) => viewOf(segment))];
    const doomed = views.map((): number[] => []);
    for (const writeNumber of this.removed) {
      const position = firstFailing(
        0,
        views.length,
        (at) => (views[at].segment.writes as WriteRange)[1] <= writeNumber,
      );
      const document = views[position]?.segment.documentNumbered(writeNumber) ?? -1;
      if (document < 0) throw corrupt(path, 'it removes a document that was never written');
      doomed[position].push(document);
    }
    return views.map((view, position) => without(view, doomed[position]));
  }

  release(): void {
    for (const { segment } of this.parts) segment.release();
  }

  private *read(
    bytes: Uint8Array,
    log: LogEntry,
    filterable: Filterable,
    engine: Engine,
    path: string,
  ): Steps<Omit<Part, 'segment'> | undefined> {
    const batches: PendingDocuments[] = [];
    let [first, lines]: [number | undefined, number] = [undefined, 0];
    try {
      for (const line of new LineChecker(engine, log.name).linesOf(bytes, this.byteLength, path)) {
        const commit = commitOf(line);
        first ??= commit.first;
        for (const batch of commit.added) batches.push(pendingOf(batch, filterable));
        pushAll(this.removed, commit.removed);
        this.fields = commit.fields ?? this.fields;
        if (commit.metadata !== undefined) this.metadata = commit.metadata;
        this.byteLength += line.length;
        if (++lines % LINES_PER_STEP === 0 || commit.added.length > 1) yield;
      }
    } catch (error) {
      throw error instanceof NumenError ? error : corrupt(path, 'it is not a log', error);
    }
    if (this.byteLength < log.byteLength) throw corrupt(path, `the commit at byte ${this.byteLength} is damaged`);
    return first === undefined ? undefined : { first, batches };
  }

  private addPart(firstNew: number, added: readonly PendingDocuments[], engine: Engine, filterable: Filterable): void {
    const parts = [...this.parts];
    let [first, batches] = [firstNew, added];
    const end = added.reduce((sum, { count }) => sum + count, first);
    for (let last = parts.at(-1); last && last.segment.count <= 2 * (end - first); last = parts.at(-1)) {
      [first, batches] = [last.first, [...last.batches, ...batches]];
      parts.pop();
    }
    const draft = new SegmentDraft(engine, filterable);
    for (const batch of batches) draft.append(batch);
    const segment = draft.seal();
    segment.writes = [first, end];
    this.parts = [...parts, { first, batches, segment }];
  }
}
