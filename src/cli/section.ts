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

async function passagesOf(index: SearchIndex, file: string): Promise<Row[]> {
  const passages: Row[] = [];
  if (index.info().options.filterable?.file !== 'keyword') return passages;
  for await (const passage of index.documents({ where: { file } })) if (isPassage(passage)) passages.push(passage);
  return passages;
}

/** One document of several passages. With `showsHeadings`, each section's text comes below its heading. */
function joinedPassages(id: string, passages: readonly Row[], showsHeadings: boolean): Row {
  const { pageNames: _page, names: _names, shortNames: _short, ...first } = passages[0];
  const texts = passages.map(({ anchor, heading, text }, at) =>
    showsHeadings && anchor !== passages[at - 1]?.anchor && heading !== text ? `# ${heading}\n\n${text}` : text,
  );
  const { endLine } = passages[passages.length - 1];
  return { ...first, id, ...(endLine !== undefined && { endLine }), text: texts.join('\n\n') };
}

/** It reads only the index, whatever the id looks like. */
export async function readDocument(index: SearchIndex, id: string): Promise<Row> {
  const twin = twinOf(id);
  const document = (await index.get(id)) ?? (twin === undefined ? undefined : await index.get(twin));
  if (document && !(isPassage(document) && id === `${document.file}#${document.anchor}`)) return document;
  const passages = await passagesOf(index, document ? (document.file as string) : id);
  const chosen = document ? passages.filter(({ anchor }) => anchor === document.anchor) : passages;
  if (chosen.length > 0) return joinedPassages(id, chosen, !document);
  if (document) return document;
  throw new NumenError('INVALID_QUERY', `There is no document with the id ${describe(id)}`);
}
