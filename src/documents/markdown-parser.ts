import MarkdownIt, { type Env, type StateBlock } from 'markdown-it';
import { RAW_TEXT } from '../analysis/html/tags.js';
import { matchAt, withDialects } from './markdown-dialects.js';
import { withoutMarks } from './markdown-marks.js';

export const parser = new MarkdownIt({ html: true }).use(withoutMarks).use(withDialects);

export type Token = ReturnType<typeof parser.parse>[number];

/** A little short of the depth at which the parser gives up on the rest of the text. */
const DEEPEST = parser.options.maxNesting - 10;
const FOOTNOTE_DEFINITION = /\[\^[^\]\n]*\]:/y;
const START_TAG = /<([a-z]+)(?=[\s/>]|$)/iy;
/** The limit keeps a tag that never ends from overflowing the stack. */
const SELF_CLOSED_TAG = /<(?:"[^"<]*"|'[^'<]*'|[^"'<>]){1,5000}\/>/y;

/** For each document, where the last end tag of each name is. */
const lastEndsOf = new WeakMap<Env, Map<string, number>>();

function lastEndOf(name: string, { src, env }: StateBlock): number {
  if (!lastEndsOf.has(env)) {
    const ends = Array.from(src.matchAll(/<\/([a-z]+)/gi), (end) => [end[1].toLowerCase(), end.index] as const);
    lastEndsOf.set(env, new Map(ends));
  }
  return lastEndsOf.get(env)?.get(name) ?? -1;
}

/** Where a stretch of text ends that the parser would lose, or after which it would read no more Markdown. */
function endOfMisread(state: StateBlock, line: number, start: number): number | undefined {
  if (state.level >= DEEPEST) return start;
  if (state.sCount[line] - state.blkIndent >= 4) return undefined;
  // It looks like a link's address.
  if (matchAt(FOOTNOTE_DEFINITION, state.src, start)) return start;
  const name = matchAt(START_TAG, state.src, start)?.[1].toLowerCase() ?? '';
  // Each of these runs on to its end tag, even if it has none.
  if (name !== 'pre' && !RAW_TEXT.has(name)) return undefined;
  const selfClosed = matchAt(SELF_CLOSED_TAG, state.src, start);
  if (selfClosed) return start + selfClosed[0].length;
  return lastEndOf(name, state) < start ? start : undefined;
}

// Takes the lines of such a stretch for a paragraph.
parser.block.ruler.before('table', 'misread', (state, line, endLine) => {
  const start = state.bMarks[line] + state.tShift[line];
  const end = endOfMisread(state, line, start);
  if (end === undefined) return false;
  state.line = line + 1;
  while (state.line < endLine && state.bMarks[state.line] < end) state.line++;
  state.push('paragraph_open', 'p', 1).map = [line, state.line];
  const content = state.src.slice(start, state.eMarks[state.line - 1]);
  Object.assign(state.push('inline', '', 0), { content, children: [] });
  state.push('paragraph_close', 'p', -1);
  return true;
});
