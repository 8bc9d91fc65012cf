import { firstFailing } from '../../platform/bisection.js';
import { ContentFilter, isUnshown } from './content-filter.js';
import { elementEnds, readHtml } from './events.js';
import { BLOCKS, UNSHOWN } from './tags.js';

/** Besides the blocks, these end a word. `10<sup>2</sup>` is not 102. */
const WORD_BREAKS = new Set(['br', 'img', 'input', 'button', 'label', 'sup', 'q', 'svg', ...UNSHOWN]);

/** In UTF-16 units, end exclusive. */
export interface TextRange {
  start: number;
  end: number;
}

/** The text that a browser would show. `onRun` hears of each entity, and each stretch that is the same in the source. */
export function visibleTextOf(html: string, onRun?: (visible: TextRange, source: TextRange) => void): string {
  let [visible, isParted] = ['', false];
  const part = (name: string): void => {
    isParted ||= BLOCKS.has(name) || WORD_BREAKS.has(name);
  };
  const add = (text: string, start: number, end: number): void => {
    if (isParted && visible !== '') visible += '\n';
    isParted = false;
    onRun?.({ start: visible.length, end: visible.length + text.length }, { start, end });
    visible += text;
  };
  const findEnds = (): Uint32Array => elementEnds(html.length, (listener) => readHtml(html, listener));
  readHtml(html, new ContentFilter(findEnds, { open: part, close: part, text: add }, isUnshown));
  return visible;
}

/** That text, and where each run of it stands in the source. */
export class VisibleText {
  readonly text: string;
  private readonly visible: TextRange[] = [];
  private readonly source: TextRange[] = [];

  constructor(html: string) {
    this.text = visibleTextOf(html, (visible, source) => {
      this.visible.push(visible);
      this.source.push(source);
    });
  }

  /** None of the ranges holds a tag, so marks that are put around them nest properly. */
  inSource(range: TextRange): TextRange[] {
    return carried(range, this.visible, this.source);
  }

  inVisible(range: TextRange): TextRange[] {
    return carried(range, this.source, this.visible);
  }
}

function carried({ start, end }: TextRange, from: readonly TextRange[], to: readonly TextRange[]): TextRange[] {
  const ranges: TextRange[] = [];
  for (let run = firstFailing(0, from.length, (at) => from[at].end <= start); from[run]?.start < end; run++) {
    const isSame = from[run].end - from[run].start === to[run].end - to[run].start;
    const first = to[run].start + (isSame ? Math.max(0, start - from[run].start) : 0);
    const last = to[run].end - (isSame ? Math.max(0, from[run].end - end) : 0);
    const previous = ranges.at(-1);
    if (previous && previous.end >= first) previous.end = last;
    else ranges.push({ start: first, end: last });
  }
  return ranges;
}
