// What a site puts around every page: headers, footers, sidebars and links to other pages.
import { type ElementTest, isUnshown } from '../analysis/html/content-filter.js';
import type { HtmlListener } from '../analysis/html/events.js';
import { firstFailing } from '../platform/bisection.js';

type Attributes = ReadonlyMap<string, string>;

const ROLES = new Set(['navigation', 'search', 'banner', 'contentinfo']);
/** Each is a whole class or id. The first kind is furniture anywhere, and the second only outside an article. */
const NAVIGATION =
  /^(?:nav(?:bar|igation|header|footer)|breadcrumbs?|pagination|toc|table-of-contents|toctree-wrapper|(?:md-)?skip(?:[-_]?(?:link|nav|to[-_]?(?:main[-_]?)?content))?|sr-only|visually-?hidden|screen-reader-text)$/i;
const SURROUNDINGS = /^(?:(?:site|page|sphinx)[-_]?)?(?:sidebar|header|footer)$/i;
const ARTICLES = new Set(['main', 'article', 'section', 'blockquote', 'figure']);
const WAY_OUT = /^(?:prev(?:ious)?|next|up|home|top|contents|index|page|back|to|skip|main|content)$/i;

const isMain = (name: string, attributes: Attributes): boolean =>
  name === 'main' || attributes.get('role') === 'main' || attributes.has('data-pagefind-body');

/** Such as "Prev | Up | Next", or "Skip to content". */
export function isWayOut(text: string): boolean {
  const words = text.length < 80 ? text.match(/[\p{L}\p{N}]+/gu) : null;
  return words?.every((word) => WAY_OUT.test(word)) ?? false;
}

/** Some stretches of a source, which neither overlap nor nest. */
class Stretches {
  private readonly bounds: number[] = [];

  get isEmpty(): boolean {
    return this.bounds.length === 0;
  }

  /** Call in the order of their starts. */
  add(start: number, end: number): void {
    if (start >= (this.bounds.at(-1) ?? 0)) this.bounds.push(start, end);
  }

  has(at: number): boolean {
    return firstFailing(0, this.bounds.length, (bound) => this.bounds[bound] <= at) % 2 === 1;
  }

  startsWithin(start: number, end: number): boolean {
    return this.bounds[2 * firstFailing(0, this.bounds.length / 2, (one) => this.bounds[2 * one] < start)] < end;
  }
}

export class PageLayout {
  private readonly mains = new Stretches();
  private readonly articles = new Stretches();
  private readonly quotations = new Stretches();
  private readonly titles = new Stretches();
  private readonly links = new Stretches();

  /** With `isWhole`, all of the page is its content, as where a caller has chosen that. */
  constructor(
    read: (listener: HtmlListener) => void,
    private readonly ends: ReadonlyMap<number, number>,
    private readonly isWhole: boolean,
  ) {
    const open = (name: string, attributes: Attributes, start: number): void => {
      const end = ends.get(start) ?? Number.POSITIVE_INFINITY;
      if (!isWhole && isMain(name, attributes) && !isUnshown(name, attributes, start)) this.mains.add(start, end);
      if (ARTICLES.has(name) || isMain(name, attributes)) this.articles.add(start, end);
      if (name === 'blockquote' || name === 'figure') this.quotations.add(start, end);
      else if (name === 'h1') this.titles.add(start, start + 1);
      else if (name === 'a' && !attributes.get('href')?.startsWith('#')) this.links.add(start, start + 1);
    };
    read({ open, close: () => undefined, text: () => undefined });
  }

  /** Whether a place is in the page's `main`, or the page has none. */
  isInMain(at: number): boolean {
    return this.mains.isEmpty || this.mains.has(at);
  }

  readonly leavesOut: ElementTest = (name, attributes, start) => {
    const role = attributes.get('role');
    // A tab that is not chosen is a click away.
    if (isUnshown(name, attributes, start)) return role !== 'tabpanel';
    const end = this.ends.get(start) ?? start;
    if (this.mains.startsWithin(start, end)) return false;
    if (name === 'nav' || ROLES.has(role ?? '') || attributes.has('data-pagefind-ignore')) return true;
    if (name === 'footer') return !this.isWhole && !this.quotations.has(start);
    // A section or a heading may be about a sidebar, and have that for its id.
    const names = [
      ...(attributes.get('class')?.split(/\s+/) ?? []),
      name === 'div' ? (attributes.get('id') ?? '') : '',
    ];
    const hasTitle = this.titles.startsWithin(start, end);
    if (!hasTitle && name !== 'body' && names.some((one) => NAVIGATION.test(one))) return true;
    if (this.isWhole || this.articles.has(start) || name === 'body') return false;
    const surrounds =
      name === 'header' || name === 'aside' || role === 'complementary' || names.some((one) => SURROUNDINGS.test(one));
    // A title with no link beside it is the page's own, and not the site's.
    return surrounds && !this.articles.startsWithin(start, end) && (!hasTitle || this.links.startsWithin(start, end));
  };
}
