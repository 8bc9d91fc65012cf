// What a Markdown or HTML document comes down to: a list of blocks of plain text, and the sections that those form.
import type { Span } from '../grounding/sentences.js';

/** Its span is in the source. A table has a line for each row, and the first is its header. */
export interface Block extends Span {
  readonly kind: 'heading' | 'paragraph' | 'item' | 'code' | 'table';
  readonly text: string;
  /** Of a heading, from 1 to 6. */
  readonly level?: number;
  /** Of a heading, if a link can name it. Otherwise its section takes that of the heading above. */
  readonly anchor?: string | undefined;
}

/** A heading, and the blocks up to the next. What comes before the first heading has none. */
export interface Section {
  readonly headings: string[];
  readonly anchor: string;
  readonly blocks: Block[];
}

/** Each passage repeats its headings, so a heading that was never closed must not be the whole document. */
export const LONGEST_HEADING = 300;

/** A heading that has nothing at all below it becomes its own text, so that it can still be found. */
export function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [{ headings: [], anchor: '', blocks: [] }];
  let path: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    const { level } = block;
    if (level === undefined) {
      sections[sections.length - 1].blocks.push(block);
      continue;
    }
    path = [...path.filter((above) => (above.level as number) < level), block];
    const headings = path.map(({ text }) => text.slice(0, LONGEST_HEADING));
    const next = blocks.at(at + 1);
    const isOwnText = block.text.length > LONGEST_HEADING || !next || (next.level !== undefined && next.level <= level);
    const anchor = path.findLast((heading) => heading.anchor !== undefined)?.anchor ?? '';
    sections.push({ headings, anchor, blocks: isOwnText ? [{ ...block, kind: 'paragraph' }] : [] });
  }
  return sections.filter((section) => section.blocks.length > 0);
}
