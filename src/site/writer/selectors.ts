// `--root-selector` and `--exclude-selector`.
import { compile, selectAll } from 'css-select';
import { parseDocument } from 'htmlparser2';
import type { PageParts } from '../../documents/page-furniture.js';
import { invalidOption, messageOf } from '../../errors.js';
import type { Span } from '../../grounding/sentences.js';

export interface Selectors {
  readonly rootSelector?: string | undefined;
  readonly excludeSelector?: readonly string[] | undefined;
}

export function selecting({ rootSelector, excludeSelector = [] }: Selectors): (html: string) => PageParts {
  const excluded = excludeSelector.join(',');
  for (const selector of [rootSelector, excluded].filter(Boolean) as string[]) {
    try {
      compile(selector);
    } catch (error) {
      throw invalidOption(`"${selector}" is no CSS selector: ${messageOf(error)}`);
    }
  }
  return (html) => {
    if (!rootSelector && !excluded) return {};
    const page = parseDocument(html, { withStartIndices: true, withEndIndices: true });
    const spansOf = (selector: string): Span[] =>
      selectAll(selector, page.children).map(({ startIndex, endIndex }) => ({
        start: startIndex as number,
        end: (endIndex as number) + 1,
      }));
    return { roots: rootSelector ? spansOf(rootSelector) : undefined, excluded: excluded ? spansOf(excluded) : [] };
  };
}
