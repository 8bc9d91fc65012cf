// `--root-selector` and `--exclude-selector`.
import { compile, selectAll } from 'css-select';
import { parseDocument } from 'htmlparser2';
import { invalidOption, messageOf } from '../../errors.js';

export interface Selectors {
  readonly rootSelector?: string | undefined;
  readonly excludeSelector?: readonly string[] | undefined;
}

/** Gives a function from a page to its chosen part, or to undefined if it has no root. */
export function selecting({ rootSelector, excludeSelector = [] }: Selectors): (html: string) => string | undefined {
  const excluded = excludeSelector.join(',');
  for (const selector of [rootSelector, excluded].filter(Boolean) as string[]) {
    try {
      compile(selector);
    } catch (error) {
      throw invalidOption(`"${selector}" is no CSS selector: ${messageOf(error)}`);
    }
  }
  return (html) => {
    const page = parseDocument(html, { withStartIndices: true, withEndIndices: true });
    /** The outermost ones, in order. */
    const spansOf = (selector: string): [number, number][] => {
      const spans: [number, number][] = [];
      for (const { startIndex, endIndex } of selectAll(selector, page.children))
        if ((startIndex as number) >= (spans.at(-1)?.[1] ?? 0))
          spans.push([startIndex as number, (endIndex as number) + 1]);
      return spans;
    };
    let [kept, copied] = ['', 0];
    for (const [start, end] of excluded ? spansOf(excluded) : []) {
      kept += html.slice(copied, start).padEnd(end - copied);
      copied = end;
    }
    kept += html.slice(copied);
    if (!rootSelector) return kept;
    const roots = spansOf(rootSelector).map((span) => kept.slice(...span));
    return roots.length > 0
      ? [...spansOf('head').map((span) => html.slice(...span)), ...roots].join('<div></div>')
      : undefined;
  };
}
