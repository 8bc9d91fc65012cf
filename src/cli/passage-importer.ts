// `numen index --passages`: a document for each passage of the files that have changed.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Section } from '../documents/blocks.js';
import { type DocumentPassage, passagesOf } from '../documents/passages.js';
import { namesOf } from '../documents/section-names.js';
import { invalidOption, ioError, NumenError } from '../errors.js';
import type { AddResult, IndexOptions, Progress, SearchIndex } from '../index.js';
import type { FileList } from '../input/file-list.js';
import { endingOf } from '../input/file-names.js';
import type { Row } from '../input/json.js';
import { readPdf } from '../input/pdf.js';
import { readSections, type SectionedFile, type SectionOptions } from '../input/sections.js';
import { badInput, bytesOf, joined, readText } from '../input/text.js';
import type { ModelEmbedder } from '../integrations/neural.js';
import { firstFailing } from '../platform/bisection.js';
import type { FilterType } from '../schema/settings.js';
import { CellReader } from './cell-reader.js';
import { fileNameFor, pathOfFile, unknownFile } from './file-ids.js';
import type { ImportFlags } from './importer.js';
import { type IndexNotes, notesOf } from './index-notes.js';
import { pageKeysOf, valuesOfKeys } from './page-keys.js';
import type { SkippedFiles } from './skipped-files.js';
import { Warnings } from './warnings.js';

/** Raise this when the same file would give other passages, so that a later run makes them again. */
const RULES_VERSION = 3;
const DEFAULT_LENGTH = 1000;
/** Where the headings alone fill a model's input, passages get no shorter than this. */
const SHORTEST = 50;
/** A filter takes no more values than this. */
const MOST_REPLACED = 65_536;

export interface PassageFlags extends ImportFlags, Pick<SectionOptions, 'anchors'> {
  readonly maxLength?: number | undefined;
  readonly replace?: boolean | undefined;
  /** No flag: in a later run of `--watch`, a missing file need not be one that the index has. */
  readonly isWatching?: boolean;
}

/** The text of a file, or the bytes of a PDF. */
type Source = string | Buffer;

const hashOf = (source: Source, rules = ''): string =>
  createHash('sha256').update(rules).update(source).digest('base64url').slice(0, 22);

/** Gives the lines that a stretch of a text starts and ends on. */
function lineFinder(text: string): (span: DocumentPassage) => { line: number; endLine: number } {
  const ends = Array.from(text.matchAll(/\n/g), ({ index }) => index);
  const lineAt = (offset: number): number => 1 + firstFailing(0, ends.length, (at) => ends[at] < offset);
  return ({ start, end }) => ({ line: lineAt(start), endLine: lineAt(Math.max(start, end - 1)) });
}

export class PassageImporter {
  /** Where the latest document came from. */
  path = '';
  readonly line = 0;
  filesDone = 0;
  unchanged = 0;
  /** The files that were left out as drafts. */
  readonly drafts: string[] = [];
  readonly columns = new Set<string>();
  readonly warnings = new Warnings();
  private readonly options: IndexOptions;
  private readonly keys: string[];
  /** By the name of each file that has passages. */
  private readonly hashes = new Map<string, string>();
  private readonly maxLength: number;
  /** Those that were named themselves, and so must be read. */
  private named: ReadonlySet<string> = new Set();

  constructor(
    private readonly index: SearchIndex<Row, unknown>,
    private readonly flags: PassageFlags,
    private readonly embedder: ModelEmbedder | undefined,
    private readonly skipped: SkippedFiles,
  ) {
    this.options = index.info().options;
    if (this.options.filterable?.file !== 'keyword')
      throw invalidOption('--passages needs the keyword field file to be filterable. Use a new index, or numen alter');
    this.maxLength = flags.maxLength ?? notesOf(index).passages?.maxLength ?? DEFAULT_LENGTH;
    this.keys = pageKeysOf(this.options);
  }

  /** To commit with the documents. */
  get notes(): IndexNotes['passages'] {
    const files = Object.fromEntries(Array.from(this.hashes, ([file, hash]) => [hashOf(file), hash]));
    return { maxLength: this.maxLength, files };
  }

  /** Adds what has changed, and forgets the files that were under `paths` and are gone, ignored or drafts. */
  async run(
    paths: readonly string[],
    list: FileList,
    options: { signal: AbortSignal; onProgress: ((progress: Progress) => void) | undefined },
  ): Promise<AddResult> {
    const indexed = await this.indexedFiles();
    const noted = notesOf(this.index).passages?.files ?? {};
    for (const file of indexed) this.hashes.set(file, noted[hashOf(file)] ?? '');
    this.named = new Set(paths);
    const unknown = list.missing.find((path) => this.goneFrom([path], list, indexed).length === 0);
    if (unknown !== undefined && !this.flags.isWatching) throw unknownFile(unknown);
    const changed: string[] = [];
    for (const path of list.files) {
      options.signal.throwIfAborted();
      if (await this.orSkipping(path, () => this.hasChanged(path))) changed.push(path);
    }
    this.filesDone = list.files.length - changed.length;
    const renewed = changed.map((path) => this.nameOf(path)).filter((file) => indexed.has(file));
    const outdated = [...this.goneFrom(paths, list, indexed), ...renewed];
    for (const file of outdated) this.hashes.delete(file);
    // The caller commits all of this or nothing.
    let removed = this.flags.replace ? await this.index.remove({ where: { file: null } }) : 0;
    while (outdated.length > MOST_REPLACED)
      removed += await this.index.remove({ where: { file: { in: outdated.splice(-MOST_REPLACED) } } });
    const result = await this.index.add(this.documents(changed), { ...options, replace: { file: { in: outdated } } });
    return { ...result, removed: result.removed + removed };
  }

  /** Of all that a file's passages depend on. That of a draft differs, so that only a run that takes drafts keeps it. */
  private hashOfFile(source: Source, isDraft: boolean): string {
    return hashOf(source, JSON.stringify([RULES_VERSION, this.maxLength, this.keys, this.flags.anchors, isDraft]));
  }

  /** An indexed file that has changed is read through here already, so that one which is now broken keeps its passages. */
  private async hasChanged(path: string): Promise<boolean> {
    const hash = this.hashes.get(this.nameOf(path));
    if (hash === undefined) return true;
    const source = await this.read(path);
    const isSame =
      hash === this.hashOfFile(source, false) || (!!this.flags.drafts && hash === this.hashOfFile(source, true));
    if (isSame) this.unchanged++;
    else await this.pageOf(source, path);
    return !isSame;
  }

  /** One file of a folder that cannot be read must not stop the rest. */
  private async orSkipping<Result>(path: string, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      if (this.named.has(path) || !(error instanceof NumenError)) throw error;
      return void this.skipped.addUnreadable(error);
    }
  }

  /** From the documents, since a program may have replaced the metadata that holds the notes. */
  private async indexedFiles(): Promise<Set<string>> {
    const { facets } = await this.index.search('', { limit: 0, facets: { file: { limit: this.index.size + 1 } } });
    return new Set(facets.file.map(({ value }) => value as string));
  }

  private goneFrom(
    paths: readonly string[],
    { files, ignored, excluded }: FileList,
    indexed: ReadonlySet<string>,
  ): string[] {
    const [present, leftOut] = [files, [...ignored, ...excluded]].map(
      (some) => new Set(some.map((path) => this.nameOf(path))),
    );
    const isDeleted = (path: string): boolean =>
      paths.some((folder) => relative(folder, path).split(sep)[0] !== '..') && !existsSync(path);
    const isGone = (file: string): boolean =>
      this.flags.replace || leftOut.has(file) || isDeleted(pathOfFile(file, this.flags.index));
    return [...indexed].filter((file) => !present.has(file) && isGone(file));
  }

  private nameOf(path: string): string {
    return fileNameFor(path, this.flags.index);
  }

  private read(path: string): Promise<Source> {
    if (path === '-') throw badInput(path, undefined, '--passages reads files, which it can compare on a later run');
    if (endingOf(path) !== '.pdf') return joined(readText(path, this.flags.encoding));
    return buffer(bytesOf(path)).catch((error) => Promise.reject(ioError(`read ${path}`, error)));
  }

  private async pageOf(source: Source, path: string): Promise<SectionedFile> {
    return typeof source === 'string' ? readSections(source, path, this.flags) : readPdf(source, path);
  }

  private async *documents(files: readonly string[]): AsyncGenerator<Row> {
    for (const path of files) {
      this.path = path;
      const source = await this.orSkipping(path, () => this.read(path));
      const page = source !== undefined && (await this.orSkipping(path, () => this.pageOf(source, path)));
      this.filesDone++;
      if (!page) continue;
      if (page.isDraft && !this.flags.drafts) this.drafts.push(path);
      else if (page.sections.length > 0) {
        yield* this.documentsOf(page, source, this.nameOf(path));
        this.hashes.set(this.nameOf(path), this.hashOfFile(source, page.isDraft));
      } else if (typeof source !== 'string')
        this.warnings.add('doubtfulFiles', `${path}: it has no text. It may be a scan`);
      else if (source.trim() !== '') this.warnings.add('doubtfulFiles', `${path}: it has no text outside its markup`);
    }
  }

  private async *documentsOf(page: SectionedFile, source: Source, file: string): AsyncGenerator<Row> {
    const { path, flags, warnings } = this;
    const { title, sections } = page;
    const fields = valuesOfKeys(page.fields, this.keys);
    for (const [name, type] of Object.entries(this.options.filterable ?? {}))
      new CellReader({ path, name, type: type as FilterType }, flags, '.', warnings).readInto(fields, undefined);
    const counts = new Map<string, number>();
    const text = typeof source === 'string' ? source : '';
    const linesOf = lineFinder(text);
    for (const section of sections) {
      const { anchor, headings } = section;
      const shared = { ...fields, file, anchor, title, headings, heading: headings.at(-1) ?? title };
      const names = namesOf(section, section === sections[0] ? title : undefined);
      for (const [at, passage] of (await this.fittingPassages(section, text, { ...shared, ...names })).entries()) {
        const count = (counts.get(anchor) ?? 0) + 1;
        counts.set(anchor, count);
        const id = `${file}#${anchor}${count > 1 ? ` ${count}` : ''}`;
        const place = typeof source === 'string' ? linesOf(passage) : { page: Number(anchor.split('=')[1]) };
        const document = {
          ...shared,
          ...(at === 0 && names),
          ...place,
          text: passage.text,
          [this.options.idField ?? 'id']: id,
        };
        for (const name of Object.keys(document)) this.columns.add(name);
        yield document;
      }
    }
  }

  /** A model reads every searched field, so those count against its tokens too. */
  private async fittingPassages(section: Section, source: string, shared: Row): Promise<DocumentPassage[]> {
    const { embedder } = this;
    const context = Object.keys(this.options.fields ?? shared).flatMap((name) => shared[name] ?? []);
    for (let maxLength = this.maxLength; ; ) {
      const passages = passagesOf(section, source, { maxLength, overlap: 0 });
      if (!embedder || maxLength <= SHORTEST) return passages;
      const tried = maxLength;
      for (const { text } of passages) {
        const tokens = await embedder.countTokens([...context, text].join('\n'));
        if (tokens > embedder.maxTokens)
          maxLength = Math.min(maxLength, Math.floor((0.9 * text.length * embedder.maxTokens) / tokens));
      }
      if (maxLength === tried) return passages;
      maxLength = Math.max(maxLength, SHORTEST);
    }
  }
}
