// What a site puts around every page: headers, footers, sidebars and links to other pages.
import { type ElementTest, isUnshown } from '../analysis/html/content-filter.js';
import type { HtmlListener } from '../analysis/html/events.js';
import type { Span } from '../grounding/sentences.js';
import { firstFailing } from '../platform/bisection.js';
import { NONE } from '../platform/none.js';

type Attributes = ReadonlyMap<string, string>;

const ROLES = new Set(['navigation', 'search', 'banner', 'contentinfo']);
/** Each is a whole class or id. The first two kinds are furniture anywhere, and the last only outside an article. */
const NAVIGATION =
  /^(?:nav(?:bar|igation|header|footer)|breadcrumbs?|pagination|toc|table-of-contents|toctree-wrapper|(?:md-)?skip(?:[-_]?(?:link|nav|to[-_]?(?:main[-_]?)?content))?|sr-only|visually-?hidden|screen-reader-text)$/i;
const LINE_NUMBERS = /^(?:lnt?|linenos?|line-number(?:s-wrapper)?)$/;
const SURROUNDINGS = /^(?:(?:site|page|sphinx)[-_]?)?(?:(sidebar)|header|footer)$/i;
/** A `header` among these is that of a table. */
const TABLE_PARTS = new Set(['thead', 'tfoot', 'tr', 'th']);
/** A list of links has at least this share of its text in them. */
const LINK_SHARE = 1 / 3;
const ARTICLES = new Set(['main', 'article', 'section', 'blockquote', 'figure']);
const WAY_OUT = /^(?:prev(?:ious)?|next|up|home|top|contents|index|page|back|to|skip|main|content|source)$/i;

const isMain = (name: string, attributes: Attributes): boolean =>
  name === 'main' || attributes.get('role') === 'main' || attributes.has('data-pagefind-body');

/** Such as "Prev | Up | Next", or "Skip to content". */
export function isWayOut(text: string): boolean {
  const words = text.length < 80 ? text.match(/[\p{L}\p{N}]+/gu) : null;
  // One word in small letters may be the name of a function.
  return !/^[a-z]+\W*$/.test(text) && (words?.every((word) => WAY_OUT.test(word)) ?? false);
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

/** What a caller has chosen of a page. With `roots`, all within those is content, and nothing else is. */
export interface PageParts {
  readonly roots?: readonly Span[] | undefined;
  readonly excluded?: readonly Span[];
}

/** For HTML that an author wrote within a text. */
export const WHOLE: PageParts = { roots: [{ start: -1, end: Number.POSITIVE_INFINITY }] };

export class PageLayout {
  private readonly isChosen: boolean;
  private readonly excluded = new Stretches();
  /** For each text: where it starts, and how much text, and text of links, comes before the next. */
  private readonly texts = { starts: [] as number[], all: [0], linked: [0] };
  private readonly mains = new Stretches();
  private readonly articles = new Stretches();
  private readonly quotations = new Stretches();
  private readonly titles = new Stretches();
  private readonly links = new Stretches();

  constructor(
    read: (listener: HtmlListener) => void,
    private readonly ends: ReadonlyMap<number, number>,
    { roots, excluded = [] }: PageParts,
  ) {
    this.isChosen = roots !== undefined;
    for (const { start, end } of roots ?? []) this.mains.add(start, end);
    for (const { start, end } of excluded) this.excluded.add(start, end);
    const { starts, all, linked } = this.texts;
    let linkEnd = 0;
    const open = (name: string, attributes: Attributes, start: number): void => {
      const end = ends.get(start) ?? Number.POSITIVE_INFINITY;
      if (name === 'a') linkEnd = ends.get(start) ?? 0;
      if (!roots && isMain(name, attributes) && !isUnshown(name, attributes, start)) this.mains.add(start, end);
      if (ARTICLES.has(name) || isMain(name, attributes)) this.articles.add(start, end);
      if (name === 'blockquote' || name === 'figure') this.quotations.add(start, end);
      else if (name === 'h1') this.titles.add(start, start + 1);
      else if (name === 'a' && !attributes.get('href')?.startsWith('#')) this.links.add(start, start + 1);
    };
    const text = (content: string, start: number): void => {
      const { length } = content.trim();
      if (length === 0) return;
      all.push(all[starts.length] + length);
      linked.push(linked[starts.length] + (start < linkEnd ? length : 0));
      starts.push(start);
    };
    read({ open, close: () => undefined, text });
  }

  /** Whether a place is in the page's `main`, or the page has none. */
  isInMain(at: number): boolean {
    return (this.mains.isEmpty || this.mains.has(at)) && !this.excluded.has(at);
  }

  private isListOfLinks(start: number, end: number): boolean {
    const { starts, all, linked } = this.texts;
    const [first, last] = [start, end].map((at) => firstFailing(0, starts.length, (text) => starts[text] < at));
    return linked[last] - linked[first] >= LINK_SHARE * (all[last] - all[first]);
  }

  readonly leavesOut: ElementTest = (name, attributes, start) => {
    const role = attributes.get('role');
    // A tab that is not chosen is a click away.
    if (isUnshown(name, attributes, start)) return role !== 'tabpanel';
    const end = this.ends.get(start) ?? start;
    if (this.mains.startsWithin(start, end)) return false;
    if (name === 'nav' || ROLES.has(role ?? '') || attributes.has('data-pagefind-ignore')) return true;
    if (name === 'footer') return !this.isChosen && !this.quotations.has(start);
    const [classes, id] = [
      attributes.get('class')?.split(/\s+/) ?? NONE,
      name === 'div' ? attributes.get('id') : undefined,
    ];
    if (
      name === 'body' ||
      TABLE_PARTS.has(name) ||
      (classes === NONE && !id && !role && name !== 'header' && name !== 'aside')
    )
      return false;
    if (classes.some((one) => LINE_NUMBERS.test(one))) return true;
    const hasTitle = this.titles.startsWithin(start, end);
    // A section may be about pagination, and have that for its id.
    const isNavigation =
      classes.some((one) => NAVIGATION.test(one)) || (NAVIGATION.test(id ?? '') && this.isListOfLinks(start, end));
    if (!hasTitle && isNavigation) return true;
    if (this.isChosen || this.articles.has(start)) return false;
    const namesSurroundings = (one: string): boolean => {
      const found = SURROUNDINGS.exec(one);
      return found !== null && (!found[1] || this.isListOfLinks(start, end));
    };
    const surrounds =
      name === 'header' ||
      name === 'aside' ||
      role === 'complementary' ||
      classes.some(namesSurroundings) ||
      namesSurroundings(id ?? '');
    // A title with no link beside it is the page's own, and not the site's.
    return surrounds && !this.articles.startsWithin(start, end) && (!hasTitle || this.links.startsWithin(start, end));
  };
}
