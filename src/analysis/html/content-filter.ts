import { type Attributes, type HtmlListener, NO_ATTRIBUTES } from './events.js';
import { BLOCKS, FOREIGN, FOREIGN_LABELS, FOREIGN_NOTES, NEVER_TEXT, READINGS, UNSHOWN } from './tags.js';

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;

export type ElementTest = (name: string, attributes: Attributes, start: number) => boolean;

export const isUnshown: ElementTest = (name, attributes) => {
  if (attributes === NO_ATTRIBUTES) return UNSHOWN.has(name);
  const isHidden = attributes.has('hidden') && attributes.get('hidden') !== 'until-found';
  return UNSHOWN.has(name) || isHidden || HIDING_STYLE.test(attributes.get('style') ?? '');
};

/** Passes on the content of a page. An element that is left out comes empty, since it may still part its neighbours. */
export class ContentFilter implements HtmlListener {
  title = '';
  private hidden: { name: string; end: number } | undefined;
  private ends: Uint32Array | undefined;
  private foreignDepth = 0;
  private rubyDepth = 0;
  private isInReading = false;

  constructor(
    private readonly findEnds: () => Uint32Array,
    private readonly listener: HtmlListener,
    private readonly leavesOut: ElementTest,
  ) {}

  open(name: string, attributes: Attributes, start: number): void {
    if (this.hidden && start < this.hidden.end) return;
    this.hidden = this.hides(name, attributes, start) ? { name, end: this.endOf(name, start) as number } : undefined;
    this.pass(name, 1, start);
    // The ids within a drawing name its shapes, and no place in the page.
    const passed = this.hidden || this.foreignDepth > 0 ? NO_ATTRIBUTES : attributes;
    // A button that is never closed would take the rest of the page for its label.
    if (name !== 'button' || this.endOf(name, start)) this.listener.open(name, passed, start);
  }

  close(name: string, end: number): void {
    if (this.hidden && end < this.hidden.end && !(name === this.hidden.name && NEVER_TEXT.has(name))) return;
    this.hidden = undefined;
    this.pass(name, -1, end);
    this.listener.close(name, end);
  }

  text(text: string, start: number, end: number): void {
    if (this.hidden?.name === 'title' && this.foreignDepth === 0) this.title += text;
    else if (!this.hidden && !this.isInReading) this.listener.text(text, start, end);
  }

  /** Keeps track of drawings, formulas and readings. The step is 1 for a start tag, and -1 for an end tag. */
  private pass(name: string, step: number, at: number): void {
    if (FOREIGN.has(name)) this.foreignDepth = Math.max(0, this.foreignDepth + step);
    else if (this.foreignDepth > 0 && FOREIGN_LABELS.has(name)) this.listener.open('br', NO_ATTRIBUTES, at);
    else if (name === 'ruby') this.rubyDepth = Math.max(0, this.rubyDepth + step);
    // A reading needs no end tag.
    if (READINGS.has(name)) this.isInReading = step > 0 && this.rubyDepth > 0;
    else if (this.isInReading) this.isInReading = name !== 'ruby' && name !== 'rb' && !BLOCKS.has(name);
  }

  private hides(name: string, attributes: Attributes, start: number): boolean {
    if (NEVER_TEXT.has(name)) return true;
    const isNote = this.foreignDepth > 0 && FOREIGN_NOTES.has(name);
    // One that is never closed is shown, so that it cannot hide the rest of the page.
    return (isNote || this.leavesOut(name, attributes, start)) && this.endOf(name, start) !== undefined;
  }

  /** Finding the ends may read the page again, which a script does not need: the next end tag of its name is its own. */
  private endOf(name: string, start: number): number | undefined {
    if (NEVER_TEXT.has(name)) return Number.POSITIVE_INFINITY;
    this.ends ??= this.findEnds();
    return this.ends[start] || undefined;
  }
}
