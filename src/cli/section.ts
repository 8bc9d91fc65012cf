// Reads back what a search found: a document, or in an index of passages a whole section or file.
import { NumenError } from '../errors.js';
import type { SearchIndex } from '../index.js';
import type { Row } from '../input/json.js';
import { describe } from '../schema/values.js';
import { twinOf } from './file-ids.js';

export const isPassage = (
  document: Row | undefined,
): document is Row & { file: string; anchor: string; text: string } =>
  [document?.file, document?.anchor, document?.text].every((value) => typeof value === 'string');

/** Such as `guide.md:12` or `manual.pdf, page 3`. */
export function placeOfPassage({ file, line, page }: Row): string {
  return `${file}${typeof line === 'number' ? `:${line}` : typeof page === 'number' ? `, page ${page}` : ''}`;
}

async function passagesOfFile(index: SearchIndex, file: string): Promise<Row[]> {
  const passages: Row[] = [];
  if (index.info().options.filterable?.file !== 'keyword') return passages;
  for await (const passage of index.documents({ where: { file } })) if (isPassage(passage)) passages.push(passage);
  return passages;
}

const headingsOf = ({ headings }: Row): string[] => (Array.isArray(headings) ? headings : []);
const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function sharedDepth(path: readonly string[], other: readonly string[]): number {
  const depth = path.findIndex((heading, at) => heading !== other[at]);
  return depth < 0 ? path.length : depth;
}

/** One document of some passages, with each heading below `path` above its text. */
function joinedPassages(id: string, passages: readonly Row[], path: readonly string[]): Row {
  const { pageNames: _page, names: _names, shortNames: _short, ...first } = passages[0];
  const texts = passages.flatMap((passage, at) => {
    const headings = headingsOf(passage);
    const from = sharedDepth(headings, at > 0 ? headingsOf(passages[at - 1]) : path);
    const lines = headings.map((heading, depth) => `${'#'.repeat(depth + 1)} ${heading}`).slice(from);
    return lines.length > 0 && passage.text === headings.at(-1) ? lines : [...lines, passage.text];
  });
  const { endLine } = passages[passages.length - 1];
  return { ...first, id, headings: path, ...(endLine !== undefined && { endLine }), text: texts.join('\n\n') };
}

/** With its subsections. A heading that has only those is in no passage of its own, and is known by its letters. */
function sectionOf(id: string, passages: readonly Row[], anchor: string): Row | undefined {
  const depthIn = (passage: Row): number =>
    1 + headingsOf(passage).findIndex((text) => lettersOf(text) === lettersOf(anchor));
  const own = passages.findIndex((passage) => passage.anchor === anchor);
  const first = own >= 0 ? own : passages.findIndex(depthIn);
  if (first < 0) return undefined;
  const path = headingsOf(passages[first]).slice(0, own >= 0 ? undefined : depthIn(passages[first]));
  const isBelow = (passage: Row): boolean =>
    passage.anchor === anchor ||
    (path.length > 0 &&
      headingsOf(passage).length > path.length &&
      sharedDepth(path, headingsOf(passage)) === path.length);
  const end = passages.findIndex((passage, at) => at > first && !isBelow(passage));
  return joinedPassages(id, passages.slice(first, end < 0 ? undefined : end), path);
}

/** It reads only the index, whatever the id looks like. */
export async function readDocument(index: SearchIndex, id: string): Promise<Row> {
  const twin = twinOf(id);
  const document = (await index.get(id)) ?? (twin === undefined ? undefined : await index.get(twin));
  if (document && !(isPassage(document) && id === `${document.file}#${document.anchor}`)) return document;
  const whole = await passagesOfFile(index, id);
  if (whole.length > 0) return joinedPassages(id, whole, []);
  const file = (document?.file as string | undefined) ?? id.replace(/#[^#]*$/, '');
  const found = sectionOf(id, await passagesOfFile(index, file), id.slice(file.length + 1)) ?? document;
  if (found) return found;
  if (id.startsWith('./')) return readDocument(index, id.slice(2));
  throw new NumenError('INVALID_DOCUMENT', `There is no document with the id ${describe(id)}`);
}
