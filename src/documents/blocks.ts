// What a Markdown or HTML document comes down to: a list of blocks of plain text, and the sections that those form.
import type { Span } from '../grounding/sentences.js';

/** Its span is in the source. A table has a line for each row, and the first is its header. An `end` has no text, and ends the definitions from its level on. */
export interface Block extends Span {
  readonly kind: 'heading' | 'paragraph' | 'item' | 'code' | 'table' | 'end';
  readonly text: string;
  /** Of a heading: from 1 to 6, or more for the term of a definition. */
  readonly level?: number | undefined;
  /** Of a heading, if a link can name it. Otherwise its section takes that of the heading above. */
  readonly anchor?: string | undefined;
}

/** A heading, and the blocks up to the next. What comes before the first heading has none. */
export interface Section {
  readonly headings: string[];
  readonly anchor: string;
  readonly blocks: Block[];
  /** Whether its heading is the term of a definition, such as a function's signature. */
  readonly isDefinition: boolean;
  /** Whether it goes on after a definition that stood within it. */
  readonly isResumed: boolean;
}

export const DEFINITION_LEVEL = 7;
/** Each passage repeats its headings, so a heading that was never closed must not be the whole document. */
export const LONGEST_HEADING = 300;

/** A heading that has nothing at all below it becomes its own text, so that it can still be found. Others may have no blocks. */
export function sectionsOf(blocks: readonly Block[]): Section[] {
  let path: Block[] = [];
  const sectionHere = (isResumed: boolean): Section => ({
    headings: path.map(({ text }) => text.slice(0, LONGEST_HEADING)),
    anchor: path.findLast((heading) => heading.anchor !== undefined)?.anchor ?? '',
    blocks: [],
    isDefinition: (path.at(-1)?.level ?? 0) >= DEFINITION_LEVEL,
    isResumed,
  });
  const sections = [sectionHere(false)];
  for (const [at, block] of blocks.entries()) {
    const { level } = block;
    if (level === undefined) {
      sections[sections.length - 1].blocks.push(block);
      continue;
    }
    path = path.filter((above) => (above.level as number) < level);
    if (block.kind === 'heading') path.push(block);
    sections.push(sectionHere(block.kind === 'end'));
    const next = blocks.at(at + 1);
    const isOwnText = block.text.length > LONGEST_HEADING || !next || (next.level !== undefined && next.level <= level);
    if (block.kind === 'heading' && isOwnText)
      sections[sections.length - 1].blocks.push({ ...block, kind: 'paragraph' });
  }
  return sections;
}
