// What a site puts around every page: headers, footers, sidebars and links to other pages.
import { type ElementTest, isUnshown } from '../analysis/html/content-filter.js';
import type { Attributes, HtmlListener } from '../analysis/html/events.js';
import type { Span } from '../grounding/sentences.js';
import { firstFailing } from '../platform/bisection.js';

const ROLES = new Set(['navigation', 'search', 'banner', 'contentinfo']);
/** What a class or an id says of an element. The first two are furniture anywhere, and the others only outside an article. */
const Kind = { navigation: 1, lineNumber: 2, margin: 4, sidebar: 8 };
const NAMES: readonly (readonly [kind: number, RegExp])[] = [
  [
    Kind.navigation,
    /^(?:nav(?:bar|igation|header|footer)|breadcrumbs?|pagination|toc|table-of-contents|toctree-wrapper|(?:md-)?skip(?:[-_]?(?:link|nav|to[-_]?(?:main[-_]?)?content))?|sr-only|visually-?hidden|screen-reader-text)$/i,
  ],
  [Kind.lineNumber, /^(?:lnt?|linenos?|line-number(?:s-wrapper)?)$/],
  [Kind.margin, /^(?:(?:site|page)[-_]?)?(?:header|footer)$/i],
  [Kind.sidebar, /^(?:(?:site|page|sphinx)[-_]?)?sidebar$/i],
];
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
  /** A page repeats its classes. */
  private readonly knownKinds = new Map<string, number>();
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
    private readonly ends: Uint32Array,
    { roots, excluded = [] }: PageParts,
  ) {
    this.isChosen = roots !== undefined;
    for (const { start, end } of roots ?? []) this.mains.add(start, end);
    for (const { start, end } of excluded) this.excluded.add(start, end);
    const { starts, all, linked } = this.texts;
    let linkEnd = 0;
    const open = (name: string, attributes: Attributes, start: number): void => {
      if (name === 'span') return;
      const [end, isContent] = [ends[start] || ends.length, isMain(name, attributes)];
      if (name === 'a') linkEnd = ends[start];
      if (!roots && isContent && !isUnshown(name, attributes, start)) this.mains.add(start, end);
      if (ARTICLES.has(name) || isContent) this.articles.add(start, end);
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

  private kindsOf(names: string | undefined): number {
    if (!names) return 0;
    let kinds = this.knownKinds.get(names);
    if (kinds === undefined) {
      const each = names.split(/\s+/);
      kinds = NAMES.reduce((all, [kind, pattern]) => (each.some((one) => pattern.test(one)) ? all | kind : all), 0);
      this.knownKinds.set(names, kinds);
    }
    return kinds;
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
    const byName = name === 'nav' || ROLES.has(role ?? '') || attributes.has('data-pagefind-ignore');
    const isLandmark = name === 'header' || name === 'aside' || role === 'complementary';
    const ofClass = TABLE_PARTS.has(name) ? 0 : this.kindsOf(attributes.get('class'));
    const ofId = name === 'div' ? this.kindsOf(attributes.get('id')) : 0;
    if (name === 'body' || !(byName || isLandmark || name === 'footer' || ofClass || ofId)) return false;
    const end = this.ends[start] || start;
    if (this.mains.startsWithin(start, end)) return false;
    if (byName || ofClass & Kind.lineNumber) return true;
    if (name === 'footer') return !this.isChosen && !this.quotations.has(start);
    const [hasTitle, isLinks] = [this.titles.startsWithin(start, end), this.isListOfLinks(start, end)];
    // A section may be about pagination, and have that for its id.
    if (!hasTitle && (ofClass | (isLinks ? ofId : 0)) & Kind.navigation) return true;
    if (this.isChosen || this.articles.has(start)) return false;
    const surrounds = isLandmark || ((ofClass | ofId) & (Kind.margin | (isLinks ? Kind.sidebar : 0))) !== 0;
    // A title with no link beside it is the page's own, and not the site's.
    return surrounds && !this.articles.startsWithin(start, end) && (!hasTitle || this.links.startsWithin(start, end));
  };
}
