import { NEWEST_ANALYSER } from '../../analysis/analyser.js';
import { MAX_FIELDS } from '../../analysis/constants.js';
import { checksum } from '../../analysis/crc.js';
import { SEGMENT_CAPACITY } from '../../engine/format.js';
import { corrupt, NumenError } from '../../errors.js';
import { joinBytes, utf8Bytes, utf8Text } from '../../platform/bytes.js';
import { DATA_NAME } from '../../platform/folder/names.js';
import { requireKnownKeys, requireKnownSettings, unsupportedFormat } from '../../schema/known-format.js';
import { hasLearnt, type Settings } from '../../schema/settings.js';

export const NEWEST_FORMAT = 3;
const LINE_FEED = 0x0a;
const MANIFEST_KEYS = ['format', 'commit', 'settings', 'fields', 'metadata', 'segments', 'wordLists', 'log', 'model'];
const SEGMENT_KEYS = [
  'name',
  'format',
  'documents',
  'weight',
  'storedBytes',
  'byteLength',
  'tableOffset',
  'checksum',
  'live',
  'writes',
];
const WORD_LIST_KEYS = ['name', 'byteLength', 'checksum', 'segments'];

export interface FileEntry {
  readonly name: string;
  readonly byteLength: number;
  readonly checksum: number;
}

export interface SegmentEntry extends FileEntry {
  /** Format 1 has no such key. */
  readonly format?: number;
  readonly documents: number;
  /** The segment's `characters`. */
  readonly weight: number;
  readonly storedBytes?: number;
  /** Where the table of its records starts. */
  readonly tableOffset: number;
}

/** The write numbers of a segment's first document, and of its last plus one. */
export type WriteRange = readonly [first: number, end: number];

export interface WordListEntry extends FileEntry {
  /** For each segment that it was made from, the position in the manifest, or -1 if it no longer serves that one. */
  readonly segments: readonly number[];
}

export interface LogEntry {
  readonly name: string;
  /** It is whole up to here at least. */
  readonly byteLength: number;
}

/** One commit. With the later ones in its log, it is all that a reader needs. */
export interface Manifest {
  readonly format: number;
  /** Random, so that a reader also notices another index moved to the same path. */
  readonly commit: string;
  readonly settings: Settings;
  /** Paths, by field number. */
  readonly fields: readonly string[];
  readonly metadata?: unknown;
  /** In write order. `live` is there when documents have been removed, and `writes` from format 3 on. */
  readonly segments: readonly (SegmentEntry & { readonly live?: string; readonly writes?: WriteRange })[];
  /** A segment that none of them serves is listed by whoever searches it. */
  readonly wordLists?: readonly WordListEntry[];
  readonly log?: LogEntry;
  readonly model?: FileEntry;
}

/** All but the log, in the order of an export. */
export const filesIn = ({ segments, wordLists = [], model }: Manifest): FileEntry[] => [
  ...segments,
  ...wordLists,
  ...(model ? [model] : []),
];

/** The first line is the same in every format version, so that damage is never taken for a newer format. */
function firstLine(body: Uint8Array): string {
  return `numen-search ${checksum(body).toString(16).padStart(8, '0')}\n`;
}

export function encodeManifest(manifest: Manifest): Uint8Array {
  const body = utf8Bytes(`${JSON.stringify(manifest)}\n`);
  return joinBytes([utf8Bytes(firstLine(body)), body]);
}

const isSize = (number: number): boolean => Number.isInteger(number) && number >= 0 && number < 2 ** 32;

const isSoundFile = ({ name, byteLength, checksum }: FileEntry): boolean =>
  typeof name === 'string' && DATA_NAME.test(name) && isSize(byteLength) && isSize(checksum);

function isSound(entry: Manifest['segments'][number]): boolean {
  const { documents, weight, storedBytes = 0, tableOffset, writes: [first, end] = [0, documents] } = entry;
  return (
    isSoundFile(entry) &&
    [documents, weight, storedBytes, tableOffset].every(isSize) &&
    documents <= SEGMENT_CAPACITY &&
    [first, end].every(Number.isSafeInteger) &&
    end - first >= documents
  );
}

function isWhole({ segments, wordLists = [], log, model, fields, settings }: Manifest): boolean {
  const served = wordLists.flatMap((list) => list.segments.filter((at) => at !== -1));
  const lists = [fields, settings.filterable, settings.profile.ngrams];
  const {
    profile: { dimension },
    vectors,
  } = settings;
  return (
    segments.every(isSound) &&
    wordLists.every((list) => isSoundFile(list) && list.segments.every((at) => at === -1 || at in segments)) &&
    (!log || (isSoundFile({ ...log, checksum: 0 }) && segments.every(({ writes }) => writes))) &&
    (model
      ? isSoundFile(model) && vectors?.precision === 'int8' && Number(vectors.learntFrom) >= 1
      : !hasLearnt(settings)) &&
    new Set(served).size === served.length &&
    lists.every(({ length }) => length <= MAX_FIELDS) &&
    dimension >= 1 &&
    (!vectors || vectors.dimension >= 1)
  );
}

const isVersionUpTo = (newest: number, version: number): boolean =>
  Number.isInteger(version) && version >= 1 && version <= newest;

function requireKnownAnalyser({ format, settings }: Manifest, path: string): void {
  const { name, analyser } = settings.profile;
  if (
    analyser === undefined ||
    (format > 1 && name === 'text' && isVersionUpTo(Math.min(format, NEWEST_ANALYSER), analyser))
  )
    return;
  const named = `the analyser ${JSON.stringify(analyser)}`;
  throw unsupportedFormat(path, `format ${format} with ${named}, which this release does not know`);
}

function requireKnownFormat(manifest: Manifest, path: string): void {
  if (!isVersionUpTo(NEWEST_FORMAT, manifest.format))
    throw unsupportedFormat(path, `format ${manifest.format}, and this release reads up to format ${NEWEST_FORMAT}`);
  requireKnownKeys(path, manifest, MANIFEST_KEYS);
  if (manifest.log) requireKnownKeys(path, manifest.log, ['name', 'byteLength']);
  if (manifest.model) requireKnownKeys(path, manifest.model, ['name', 'byteLength', 'checksum']);
  for (const list of manifest.wordLists ?? []) requireKnownKeys(path, list, WORD_LIST_KEYS);
  requireKnownSettings(path, manifest.settings);
  requireKnownAnalyser(manifest, path);
  for (const segment of manifest.segments) {
    requireKnownKeys(path, segment, SEGMENT_KEYS);
    if (segment.format !== undefined && (segment.format === 1 || !isVersionUpTo(manifest.format, segment.format)))
      throw unsupportedFormat(path, `format ${manifest.format} with a segment of format ${segment.format}`);
  }
}

export function decodeManifest(bytes: Uint8Array, path: string): Manifest {
  const bodyStart = bytes.indexOf(LINE_FEED) + 1;
  if (utf8Text(bytes.subarray(0, bodyStart)) !== firstLine(bytes.subarray(bodyStart))) {
    throw corrupt(path, 'its checksum is wrong');
  }
  try {
    const manifest: Manifest = JSON.parse(utf8Text(bytes.subarray(bodyStart)));
    requireKnownFormat(manifest, path);
    if (!isWhole(manifest)) throw new Error('A part is missing or out of range');
    return manifest;
  } catch (error) {
    throw error instanceof NumenError ? error : corrupt(path, 'it is not a manifest', error);
  }
}
