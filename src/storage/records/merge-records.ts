import { hasBit, listBits } from '../../engine/bitmap.js';
import type { DocumentCodec, Run } from '../../engine/document-codec.js';
import type { Bitmap } from '../../engine/engine.js';
import { mustPause, pause, runPaced } from '../../scheduling/pacing.js';
import type { Filterable } from '../../schema/settings.js';
import type { Values } from '../../schema/values.js';
import { DocumentPacker, RUN_CHARACTERS } from './document-packer.js';
import { inMemory } from './document-sections.js';
import type { PackedDocuments } from './packed-documents.js';
import { MemoryRecords, type Records, valueReaders } from './records.js';

/** In bytes. A shorter run is compressed again, together with its neighbours. */
const LEAST_COPIED_RUN = 2 ** 17;

interface RecordsSource {
  readonly records: Records;
  readonly live: Bitmap;
  writeNumberOf(document: number): number;
}

/** Nothing of a removed document may outlast a merge, and any of a run's documents may be in its dictionary. */
function canCopy({ first, count, packed }: Run, live: Bitmap): boolean {
  for (let document = first; document < first + count; document++) if (!hasBit(live, document)) return false;
  return packed.byteLength >= LEAST_COPIED_RUN;
}

async function copyIdsAndValues(source: RecordsSource, to: MemoryRecords, fields: number): Promise<void> {
  const { records, live } = source;
  // A segment of small writes may never have needed its columns, and making them would cost more than the merge.
  const readers =
    records instanceof MemoryRecords
      ? records.rawValues.slice(0, fields).map((values) => (document: number) => values[document])
      : await runPaced(valueReaders(records, fields));
  for (const document of listBits(live)) {
    for (let field = 0; field < readers.length; field++) to.rawValues[field].push(readers[field](document));
    to.writeNumbers.push(source.writeNumberOf(document));
    if (to.ids.push(records.id(document)) % 8 === 0 && mustPause()) await pause();
  }
}

async function copyDocuments(
  { records, live }: RecordsSource,
  to: MemoryRecords,
  packer: DocumentPacker,
): Promise<void> {
  const { packed } = records;
  const isFull = (): boolean => to.loose.characters >= RUN_CHARACTERS;
  for (const run of packed?.runs ?? []) {
    if (canCopy(run, live)) {
      await packer.pack(to.takeLoose(run.count));
      packer.copy(await inMemory(run.packed), run.count);
      continue;
    }
    for (const [at, form] of (await (packed as PackedDocuments).formsOf(run)).entries()) {
      if (hasBit(live, run.first + at)) to.loose.add(form);
      if (isFull()) await packer.pack(to.takeLoose());
    }
  }
  // Those of small writes, or of format 1.
  for (const document of listBits(live)) {
    if (packed && document < packed.count) continue;
    const reading = records.storedSoon(document);
    const form = reading instanceof Promise ? await reading : reading;
    if (form === undefined) return;
    to.loose.add(form);
    if (isFull()) await packer.pack(to.takeLoose());
    if (document % 8 === 0 && mustPause()) await pause();
  }
}

/**
 * The records of the live documents of some segments, which the caller holds meanwhile. `values`, by filterable field and
 * then by live document, take the place of their own.
 */
export async function mergeRecords(
  sources: readonly RecordsSource[],
  filterable: Filterable,
  codec: DocumentCodec,
  values?: Values[][],
): Promise<MemoryRecords> {
  const merged = new MemoryRecords(filterable, values);
  const packer = new DocumentPacker(codec);
  try {
    for (const source of sources) {
      await copyIdsAndValues(source, merged, values ? 0 : filterable.length);
      await copyDocuments(source, merged, packer);
    }
    merged.packed = await packer.finish();
    merged.requireAllStored();
    return merged;
  } finally {
    packer.release();
  }
}
