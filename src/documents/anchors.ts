// The anchors that site generators give to the headings of Markdown.
import GithubSlugger from 'github-slugger';
import type { AnchorStyle } from './anchor-styles.js';

const withoutAccents = (text: string): string => text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');

function ofVitePress(text: string): string {
  const parts = withoutAccents(text)
    .replace(/[^ -\uffff]/g, '')
    .split(/[\s!-/:-@[-`{-~“”‘’]+/);
  return parts.filter(Boolean).join('-').replace(/^\d/, '_$&').toLowerCase();
}

const ofMkDocs = (text: string): string =>
  withoutAccents(text)
    .replace(/[^\w \t\n-]/g, '')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '-');

/** Gives each heading of one page its anchor, in order, from the text that a browser would have. `taken` are the page's own. */
export function anchorMaker(style: AnchorStyle, taken: readonly string[]): (text: string) => string {
  if (style === 'github' || style === 'docusaurus') {
    const slugger = new GithubSlugger();
    for (const anchor of style === 'github' ? taken : []) slugger.slug(anchor);
    return (text) => slugger.slug(text);
  }
  const used = new Set(taken);
  /** Where the numbering of each start has come to, which keeps many repeats linear. */
  const counts = new Map<string, number>();
  return (text) => {
    const wanted = (style === 'mkdocs' ? ofMkDocs : ofVitePress)(text);
    // MkDocs goes on from a number that the heading itself ends with.
    const [, start = wanted, number = 0] = (style === 'mkdocs' && /^(.*)_(\d{1,9})$/.exec(wanted)) || [];
    let [anchor, count] = [wanted, counts.get(wanted) ?? Number(number)];
    while (used.has(anchor) || (anchor === '' && style === 'mkdocs'))
      anchor = `${start}${style === 'mkdocs' ? '_' : '-'}${++count}`;
    counts.set(wanted, count);
    used.add(anchor);
    return anchor;
  };
}
