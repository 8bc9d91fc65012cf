import { MAX_FIELDS } from '../analysis/constants.js';
import { visibleTextOf } from '../analysis/html/visible-text.js';
import { maxTextLength } from '../analysis/profile.js';
import type { TextBatch } from '../analysis/text-batch.js';
import { rowBytes } from '../engine/vectors.js';
import { type ErrorCode, messageOf, NumenError } from '../errors.js';
import { DocumentSize, MAX_ITEMS, MAX_STORED_LENGTH } from '../schema/document-size.js';
import { isListed, isPartial, isStored, lackingPaths } from '../schema/partial-documents.js';
import { leafPaths, parentsOf, property, visitPath } from '../schema/paths.js';
import { isCoordinatePart } from '../schema/points.js';
import { project } from '../schema/projection.js';
import { type FilterType, htmlFieldsOf, type Id, isId, type Settings } from '../schema/settings.js';
import { MAX_NESTING, toStoredForm } from '../schema/stored-form.js';
import { TemplateWriter } from '../schema/stored-template.js';
import type { Value, Values } from '../schema/values.js';
import { charactersOf, describe, describeAs, EXPECTED, isRecord, toValue } from '../schema/values.js';
import { checkVector } from '../schema/vector-values.js';
import { PendingDocuments } from '../storage/pending-documents.js';
import { FieldNumbers } from './field-numbers.js';

/** With its strings. JSON takes at most six characters for one, so no template can hide a form that is too long. */
const MAX_TEMPLATE_LENGTH = MAX_STORED_LENGTH / 6;
const MAX_ID_LENGTH = 65536;
/** With those of a full segment, they must fit one string as JSON. */
const MAX_VALUE_CHARACTERS = 2 ** 25;

/** What an error calls the thing that is read. */
type Noun = 'document' | 'patch' | 'stored document';

/** What a reader may ask of the index that it reads for. */
export interface Destination {
  /** Says what is wrong with a keyword, for an index that cannot hold them all. */
  checkKeyword?(keyword: string): string | undefined;
  /** The numbers of the fields that live documents have words in. */
  readonly heldFields?: () => ReadonlySet<number>;
  /** Tells which paths the document with this id has, if there is one. */
  pathsOf?(id: Id): ((path: string) => boolean) | undefined;
}

/** An error about one document of a write. */
export function refusal(
  noun: Noun,
  position: number,
  id: Id | undefined,
  problem: string,
  { code = 'INVALID_DOCUMENT', cause }: { code?: ErrorCode; cause?: unknown } = {},
): NumenError {
  const isGiven = noun !== 'stored document';
  const subject = isGiven
    ? `The ${noun} at position ${position}${id === undefined ? '' : ` (id ${describe(id)})`}`
    : `The stored document with the id ${describe(id)}`;
  const error = new NumenError(code, `${subject} ${problem}`, cause ? { cause } : undefined);
  return Object.assign(error, id !== undefined && { id }, isGiven && { position });
}

/** The HTML of a field is read with no pause. */
const MAX_MARKUP = 2 ** 18;

/** Checks documents, and takes from each its id, its text, its filterable values and its stored form. */
export class DocumentReader {
  readonly fieldNumbers: FieldNumbers;
  private noun: Noun = 'document';
  private position = 0;
  private id: Id | undefined;
  private isOutside: ((id: Id) => boolean) | undefined;
  private readonly maxLength: number;
  private readonly size: DocumentSize;
  private readonly templates = new TemplateWriter();
  private readonly htmlFields: ReadonlySet<string>;
  private readonly pointFields: readonly string[];

  /** `fields` gains the paths that it discovers, when the settings name none. */
  constructor(
    private readonly settings: Settings,
    private readonly fields: string[],
    private readonly destination: Destination = {},
  ) {
    this.maxLength = maxTextLength(settings.profile);
    this.fieldNumbers = new FieldNumbers(fields, destination.heldFields);
    this.size = new DocumentSize(settings);
    this.htmlFields = new Set(htmlFieldsOf(settings));
    this.pointFields = settings.filterable.filter(([, type]) => type === 'point').map(([path]) => path);
  }

  /** `isOutside` tells whether an id belongs to a document outside the scope of this write. */
  beginWrite(isOutside: ((id: Id) => boolean) | undefined): void {
    this.isOutside = isOutside;
    this.fieldNumbers.beginWrite();
  }

  /** Reads a document that will not be written as it is, so the index gains no field by it. */
  readAside(document: unknown, position: number, noun: Noun): PendingDocuments {
    const pending = new PendingDocuments(this.settings.filterable);
    const { addedCount } = this.fieldNumbers;
    this.noun = noun;
    try {
      this.read(document, position, pending);
      return pending;
    } finally {
      this.noun = 'document';
      this.fieldNumbers.keepAdded(addedCount);
    }
  }

  /** After a failure, `pending` holds part of the document. */
  read(document: unknown, position: number, pending: PendingDocuments): void {
    const { settings } = this;
    const { batch, records } = pending;
    this.position = position;
    this.id = undefined;
    if (!isRecord(document)) throw this.invalid(`must be an object, not ${describe(document)}`);
    this.id = this.readId(document);
    if (isPartial(document)) this.requireWhole(document, this.id);
    this.requireSmallEnough(document);
    const first = batch.texts.length;
    if (settings.fields) this.readFields(document, batch);
    else if (this.discover(document, '', 0, batch) && interleaves(batch.fields, first)) groupByField(batch, first);
    let length = 0;
    for (let at = first; at < batch.texts.length; at++) length += batch.texts[at].length + 1;
    if (length - 1 > this.maxLength) throw this.tooLarge(`${length - 1} characters of text`, this.maxLength);
    let characters = length + (typeof this.id === 'string' ? this.id.length : 0);
    let valueCharacters = 0;
    for (let field = 0; field < settings.filterable.length; field++) {
      const values = this.readValues(document, settings.filterable[field][0], settings.filterable[field][1]);
      if (this.destination.checkKeyword) this.checkKeywords(values, settings.filterable[field][0]);
      records.rawValues[field].push(values);
      valueCharacters += charactersOf(values);
    }
    if (valueCharacters > MAX_VALUE_CHARACTERS)
      throw this.tooLarge(`${valueCharacters} characters of filterable values`, MAX_VALUE_CHARACTERS);
    characters += valueCharacters;
    if (settings.store)
      this.readStored(settings.store === true ? document : (project(document, settings.store) as object), pending);
    if (settings.vectors) {
      const refuse = (problem: string): NumenError => this.invalid(`has a vector that ${problem}`);
      const row = settings.vectors.embedder ? undefined : checkVector(settings.vectors, document.vector, refuse);
      if (row) {
        this.requireKnownKeys(document);
        batch.vectors.push(row);
      }
      characters += (row?.length ?? rowBytes(settings.vectors)) / 4;
    }
    batch.ends.push(batch.texts.length);
    records.ids.push(this.id);
    pending.characters += characters;
  }

  /** A patch replaces only the top-level fields that it has. */
  private requireWhole(document: object, id: Id): void {
    const { settings, destination } = this;
    const replacedHas = destination.pathsOf?.(id);
    const isLost = (path: string): boolean => {
      if (this.noun === 'patch' && !parentsOf(path).some((key) => Object.hasOwn(document, key))) return false;
      if (replacedHas) return replacedHas(path);
      // An index that cannot tell what it would replace may have any path that it stores.
      return !settings.fields || isListed(settings, path) || (!destination.pathsOf && isStored(settings, path));
    };
    const lost = lackingPaths(document).find(({ path }) => isLost(path));
    // The scope refuses that id itself, and tells nothing of its document.
    if (!lost || this.isOutside?.(id)) return;
    // A field that the index found may be a key of someone else's document.
    const name = replacedHas || lost.isSurelyOwn || isListed(settings, lost.path) ? describe(lost.path) : 'some field';
    throw this.invalid(
      `was read without ${name}, which its index does not store or select left out, so a copy would lose that field. Use the original, put the field back, or set it to null`,
    );
  }

  private requireSmallEnough(document: object): void {
    const { size } = this;
    size.measure(document);
    if (size.items > MAX_ITEMS) throw this.tooLarge(`${size.items} or more items in arrays and objects`, MAX_ITEMS);
    if (size.characters > MAX_STORED_LENGTH)
      throw this.tooLarge(`${size.characters} or more characters of JSON`, MAX_STORED_LENGTH);
  }

  /** An index of vectors has no stored documents, so any other value would be lost. */
  private requireKnownKeys(item: object): void {
    const isKept = (path: string): boolean =>
      path === 'id' || path === 'vector' || this.settings.filterable.some(([kept]) => kept === path);
    if (Object.keys(item).every(isKept)) return;
    const [path] = leafPaths(item, isKept);
    if (path !== undefined)
      throw this.invalid(
        `has ${describe(path)}, and an index of vectors keeps only id, vector and its filterable fields. Leave it out, or make it filterable`,
      );
  }

  private readId(document: object): Id {
    const { idField } = this.settings;
    let id = property(document, idField);
    if (id === undefined && idField.includes('.'))
      id = idField
        .split('.')
        .reduce<unknown>((parent, key) => (isRecord(parent) ? property(parent, key) : undefined), document);
    if (id === undefined) throw this.invalid(`has no id in its field ${describe(idField)}`);
    if (!isId(id))
      throw this.invalid(`has ${describe(id)} in its field ${describe(idField)}: an id is a string or a safe integer`);
    if (typeof id === 'string' && id.length > MAX_ID_LENGTH)
      throw this.tooLarge(`an id of ${id.length} characters`, MAX_ID_LENGTH);
    return id === 0 ? 0 : id;
  }

  private readFields(document: object, batch: TextBatch): void {
    for (let field = 0; field < this.fields.length; field++) {
      const path = this.fields[field];
      const direct = property(document, path);
      const textOf = this.htmlFields.size > 0 && this.htmlFields.has(path) ? this.textOfHtml : String;
      if (typeof direct === 'string') addText(batch, field, textOf(direct));
      else {
        visitPath(document, path, (value) => {
          if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint')
            addText(batch, field, textOf(value));
          else
            throw this.invalid(
              `has ${describe(value)} in its field ${describe(path)}: searchable text is a string or a number`,
            );
        });
      }
    }
  }

  /** Markup with no text still counts as a value of its field, so that a rewrite does not take it for lost. */
  private readonly textOfHtml = (value: unknown): string => {
    const html = String(value);
    if (html.length > MAX_MARKUP && html.split(/[<&]/, MAX_MARKUP + 2).length > MAX_MARKUP + 1)
      throw this.pastLimit(`has HTML with more than ${MAX_MARKUP} tags and entities`);
    return html === '' ? '' : visibleTextOf(html) || ' ';
  };

  /** Adds every string but the id. Tells whether it went into an array or object, where fields may interleave. */
  private discover(object: Record<string, unknown>, prefix: string, depth: number, batch: TextBatch): boolean {
    let nests = false;
    const isPoint = depth > 0 && this.pointFields.includes(prefix);
    for (const key of Object.keys(object)) {
      const path = depth === 0 ? key : `${prefix}.${key}`;
      const value = object[key];
      nests ||= typeof value === 'object';
      if (path !== this.settings.idField && !(isPoint && isCoordinatePart(key, value)))
        this.discoverValue(value, path, depth, batch);
    }
    return nests;
  }

  private discoverValue(value: unknown, path: string, depth: number, batch: TextBatch): void {
    if (typeof value === 'string') addText(batch, this.fieldNumbers.numberOf(path) ?? this.refuseField(path), value);
    else if (depth > MAX_NESTING) throw this.invalid(`nests more than ${MAX_NESTING} deep, or refers to itself`);
    else if (Array.isArray(value)) for (const item of value) this.discoverValue(item, path, depth + 1, batch);
    else if (isRecord(value)) this.discover(value, path, depth + 1, batch);
  }

  private refuseField(path: string): never {
    const problem = `brings the field ${describe(path)}, and an index holds ${MAX_FIELDS} at most. List the ones to search in the option fields`;
    throw this.pastLimit(problem);
  }

  private readValues(document: object, path: string, type: FilterType): Values {
    const direct = toValue(type, property(document, path));
    if (direct !== undefined) return direct;
    const values = new Set<Value>();
    visitPath(document, path, (given) => {
      const value = toValue(type, given);
      const isPair = type === 'point' && typeof given === 'number' && Array.isArray(property(document, path));
      if (value === undefined)
        throw this.invalid(
          `has ${describeAs(type, isPair ? property(document, path) : given)} in its ${type} field ${describe(path)}, which takes ${EXPECTED[type]}`,
        );
      values.add(value);
    });
    return values.size > 1 ? [...values] : values.values().next().value;
  }

  private checkKeywords(values: Values, path: string): void {
    for (const value of [values].flat()) {
      const problem = typeof value === 'string' && this.destination.checkKeyword?.(value);
      if (problem) throw this.pastLimit(`has in its field ${describe(path)} ${problem}`);
    }
  }

  private readStored(document: object, { records: { loose } }: PendingDocuments): void {
    let template: string | undefined;
    let form: string;
    try {
      template = this.templates.write(document, loose, MAX_TEMPLATE_LENGTH);
      form = template ?? toStoredForm(document);
    } catch (error) {
      throw this.invalid(`cannot be stored: ${messageOf(error)}`, error);
    }
    if (form.length > MAX_STORED_LENGTH) throw this.tooLarge(`${form.length} characters of JSON`, MAX_STORED_LENGTH);
    loose.add(form, template === undefined ? form.length : this.templates.characters);
  }

  private invalid(problem: string, cause?: unknown): NumenError {
    return refusal(this.noun, this.position, this.id, problem, { cause });
  }

  private pastLimit(problem: string): NumenError {
    return refusal(this.noun, this.position, this.id, problem, { code: 'LIMIT_EXCEEDED' });
  }

  private tooLarge(what: string, limit: number): NumenError {
    return this.pastLimit(`has ${what}, and the limit is ${limit}`);
  }
}

function addText(batch: TextBatch, field: number, text: string): void {
  if (text === '') return;
  batch.texts.push(text);
  batch.fields.push(field);
}

/** Whether a field comes back after another. Most documents have their keys in the order in which those were numbered. */
function interleaves(fields: readonly number[], first: number): boolean {
  for (let at = first + 1, highest = fields[first]; at < fields.length; at++) {
    const field = fields[at];
    if (field > highest) highest = field;
    else if (field !== fields[at - 1] && fields.indexOf(field, first) < at) return true;
  }
  return false;
}

/** Brings together the texts of each field, in the order in which the fields first appear. */
function groupByField(batch: TextBatch, first: number): void {
  const fields = batch.fields.splice(first);
  const groups = new Map<number, string[]>();
  for (const [at, text] of batch.texts.splice(first).entries()) {
    if (!groups.get(fields[at])?.push(text)) groups.set(fields[at], [text]);
  }
  for (const [field, texts] of groups) for (const text of texts) addText(batch, field, text);
}
