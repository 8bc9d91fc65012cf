// The entry numen-search/documents.
import { checkSplit, type SplitOptions } from '../grounding/passages.js';
import { sectionsOf } from './blocks.js';
import { htmlBlocks } from './html-blocks.js';
import { markdownBlocks } from './markdown-blocks.js';
import { type DocumentPassage, passagesOf } from './passages.js';

export type { DocumentPassage };

/** Splits Markdown into passages of plain text. None crosses a heading, and code and tables stay whole where they fit. */
export function splitMarkdown(text: string, options?: SplitOptions): DocumentPassage[] {
  const checked = checkSplit(text, options, 'splitMarkdown');
  return sectionsOf(markdownBlocks(text)).flatMap((section) => passagesOf(section, text, checked));
}

/** Splits HTML as `splitMarkdown` does Markdown. Scripts, styles and navigation are left out. */
export function splitHtml(text: string, options?: SplitOptions): DocumentPassage[] {
  const checked = checkSplit(text, options, 'splitHtml');
  return sectionsOf(htmlBlocks(text).blocks).flatMap((section) => passagesOf(section, text, checked));
}
