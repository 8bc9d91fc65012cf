/** The id of a wrapper of the whole page says nothing of its first heading. */
const PAGE_ID =
  /^_*(?:(?:main|page|site|docs?)[-_]?)?(?:content|main|page|app|root|wrap(?:per)?|container|body|top|next|docs?)s?$/i;

/** In UTF-16 units: so much text, such as "Source", may stand between the start of a section and its heading. */
const LONGEST_LEAD = 40;

/** The ids just before a heading, one of which it takes if it has none of its own. */
export class NearbyIds {
  /** That of an element which has begun since the last text, and of the innermost such `div` or `article`. */
  private above: string | undefined;
  private wrapper: string | undefined;
  private section: { readonly id: string; lead: number } | undefined;

  open(name: string, id: string): void {
    if (name === 'section') this.section = { id, lead: 0 };
    if (name === 'section' || name === 'a' || name === 'span') this.above ??= id;
    else if ((name === 'div' || name === 'article') && !PAGE_ID.test(id)) this.wrapper = id;
  }

  close(name: string): void {
    if (name === 'section' || name === 'p') this.section = undefined;
  }

  passText(length: number): void {
    this.above = this.wrapper = undefined;
    if (this.section) this.section.lead += length;
  }

  take(): string | undefined {
    const { above, wrapper, section } = this;
    this.above = this.wrapper = this.section = undefined;
    return above ?? (section && section.lead <= LONGEST_LEAD ? section.id : wrapper);
  }
}
