// The entry numen-search/documents.
import { checkChoice } from '../api/options/checks.js';
import { checkSplit, type SplitOptions } from '../grounding/passages.js';
import { ANCHOR_STYLES, type AnchorStyle } from './anchor-styles.js';
import { sectionsOf } from './blocks.js';
import { htmlBlocks } from './html-blocks.js';
import { markdownBlocks } from './markdown-blocks.js';
import { type DocumentPassage, passagesOf } from './passages.js';

export type { DocumentPassage };

/** Options of `splitMarkdown`. */
export interface MarkdownOptions extends SplitOptions {
  /** Whose anchors the headings get. GitHub's by default. */
  anchors?: AnchorStyle;
}

/** Splits Markdown into passages of plain text. None crosses a heading, and code and tables stay whole where they fit. */
export function splitMarkdown(text: string, options?: MarkdownOptions): DocumentPassage[] {
  const checked = checkSplit(text, options, 'splitMarkdown', ['anchors']);
  const style = checkChoice(options?.anchors ?? 'github', 'anchors', ANCHOR_STYLES);
  return sectionsOf(markdownBlocks(text, style)).flatMap((section) => passagesOf(section, text, checked));
}

/** Splits HTML as `splitMarkdown` does Markdown. Scripts, hidden text and what a site puts around every page are left out. */
export function splitHtml(text: string, options?: SplitOptions): DocumentPassage[] {
  const checked = checkSplit(text, options, 'splitHtml');
  return sectionsOf(htmlBlocks(text).blocks).flatMap((section) => passagesOf(section, text, checked));
}
