// What MDX and MkDocs add to Markdown. These are rules of the parser, so none of them can apply inside code.
import type { Env, MarkdownIt, StateBlock, StateInline } from 'markdown-it';

/** `!!! note "Title"`, `??? tip` and `=== "Tab"`, whose content is indented. */
const NOTE = /(?:(?:!!!|\?\?\?\+?) +[\w-]+(?: +[\w-]+)*(?: +"(.*)")?|===[!+]* +"(.*)")[ \t]*$/my;
const MODULE_LINE =
  /(?:import\s+(?:[\w$*\s{},]{1,2000}?\sfrom\s+)?['"][^'"\n]+['"];?[ \t]*$|export\s+(?:(?:const|let)\s+[\w$]+\s*=|(?:default\s+)?(?:async\s+)?function[\w$*\s]{0,200}\(|default\s+(?:[({]|[\w$]+(?:\(|;?[ \t]*$))|\{[^}\n]*\}))/my;
const TABLE_OF_CONTENTS = /(?:\[\[toc\]\]|\[TOC\])[ \t]*$/my;
const COMMENT = /\{\/\*(.{0,4000}?)\*\/\}/sy;
const COMPONENT = /<(\/?)([A-Z][\w.]*)(?=[\s/>])/y;
const LONGEST_TAG = 4000;
/** In lines. */
const LONGEST_STATEMENT = 200;
const DEEPEST_NOTE = 16;

interface Components {
  /** The names that have an end tag somewhere. */
  readonly closed: ReadonlySet<string>;
  depth: number;
}

const componentsOf = new WeakMap<Env, Components>();

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the tag of a component ends, and what it adds to their depth. The `<Foo>` of `Promise<Foo>` is none. */
function tagAt(text: string, start: number, env: Env): { end: number; step: number } | undefined {
  const [opening, slash, name] = matchAt(COMPONENT, text, start) ?? [];
  if (!opening) return undefined;
  for (let at = start + opening.length, braces = 0, quote = ''; at < Math.min(text.length, start + LONGEST_TAG); at++) {
    const char = text[at];
    if (quote) quote = char === quote ? '' : quote;
    else if (char === '{' || char === '}') braces += char === '{' ? 1 : -1;
    else if (braces > 0) continue;
    else if (char === '"' || char === "'") quote = char;
    else if (char === '<') return undefined;
    else if (char === '>') {
      if (text[at - 1] === '/') return { end: at + 1, step: 0 };
      // HTML in capitals is still HTML.
      const isComponent = /[a-z]/.test(name) && componentsOf.get(env)?.closed.has(name);
      return isComponent ? { end: at + 1, step: slash ? -1 : 1 } : undefined;
    }
  }
  return undefined;
}

/** Reads the lines from `first` on that are indented so far, as blocks of their own. */
function readIndented(state: StateBlock, first: number, endLine: number, indent: number): void {
  let end = first;
  while (end < endLine && (state.isEmpty(end) || state.sCount[end] >= indent)) end++;
  const { blkIndent, lineMax } = state;
  [state.blkIndent, state.lineMax] = [indent, end];
  state.level++;
  state.md.block.tokenize(state, first, end);
  state.level--;
  [state.blkIndent, state.lineMax, state.line] = [blkIndent, lineMax, end];
}

function readNote(state: StateBlock, line: number, endLine: number, start: number): boolean {
  const [marker, title, tab = title] = matchAt(NOTE, state.src, start) ?? [];
  if (!marker || state.level > DEEPEST_NOTE) return false;
  state.push('paragraph_open', 'p', 1).map = [line, line + 1];
  Object.assign(state.push('inline', '', 0), { content: tab ?? '', children: [] });
  state.push('paragraph_close', 'p', -1);
  readIndented(state, line + 1, endLine, state.sCount[line] + 4);
  return true;
}

/** The line after some tags or comments that have their lines to themselves, and what they add to the depth. */
function markupAt(
  { src, env, eMarks }: StateBlock,
  line: number,
  start: number,
): { next: number; step: number } | undefined {
  let [at, step] = [start, 0];
  while (at === start || !(at === src.length || src[at] === '\n')) {
    const comment = matchAt(COMMENT, src, at) ?? matchAt(TABLE_OF_CONTENTS, src, at);
    const tag = comment ? { end: at + comment[0].length, step: 0 } : tagAt(src, at, env);
    if (!tag) return undefined;
    for (at = tag.end, step += tag.step; src[at] === ' ' || src[at] === '\t'; ) at++;
  }
  let last = line;
  while (eMarks[last] < at) last++;
  return { next: last + 1, step };
}

/** It goes on past a line's end only while a bracket is open, and never past a heading. */
function endOfStatement({ src, bMarks, eMarks }: StateBlock, first: number, endLine: number): number {
  for (let line = first, depth = 0; line < Math.min(endLine, first + LONGEST_STATEMENT); line++) {
    const text = src.slice(bMarks[line], eMarks[line]);
    if (/^#+ /.test(text)) return line;
    depth += text.split(/[([{]/).length - text.split(/[)\]}]/).length;
    if (depth <= 0 && !/(?:=>?|,)\s*$/.test(text)) return line + 1;
  }
  return first + 1;
}

function readDialect(state: StateBlock, line: number, endLine: number, isProbe: boolean): boolean {
  const start = state.bMarks[line] + state.tShift[line];
  const components = componentsOf.get(state.env) as Components;
  if (state.sCount[line] - state.blkIndent >= 4) {
    // MDX has no indented code, and its authors indent what a component holds.
    if (isProbe || components.depth <= 0 || state.level > DEEPEST_NOTE) return false;
    readIndented(state, line, endLine, state.sCount[line]);
    return true;
  }
  const markup = markupAt(state, line, start);
  if (isProbe) return markup !== undefined || matchAt(NOTE, state.src, start) !== null;
  if (markup) {
    components.depth += markup.step;
    state.line = Math.min(markup.next, endLine);
    return true;
  }
  if (state.level > 0 || !matchAt(MODULE_LINE, state.src, start)) return readNote(state, line, endLine, start);
  state.line = endOfStatement(state, line, endLine);
  return true;
}

function readInlineMarkup(state: StateInline, isProbe: boolean): boolean {
  const { src, pos } = state;
  const comment = src[pos] === '{' ? matchAt(COMMENT, src, pos) : null;
  const end = comment ? pos + comment[0].length : src[pos] === '<' ? tagAt(src, pos, state.env)?.end : undefined;
  if (end === undefined || end > state.posMax) return false;
  const anchor = /^\s*(#\S+)\s*$/.exec(comment?.[1] ?? '')?.[1];
  if (anchor && !isProbe) state.pending += `{${anchor}}`;
  state.pos = end;
  return true;
}

export function withDialects(parser: MarkdownIt): void {
  parser.core.ruler.before('block', 'components', ({ src, env, inlineMode }) => {
    if (!inlineMode)
      componentsOf.set(env, {
        closed: new Set(Array.from(src.matchAll(/<\/([A-Z][\w.]*)>/g), (end) => end[1])),
        depth: 0,
      });
  });
  parser.block.ruler.before('table', 'dialect', readDialect, { alt: ['paragraph'] });
  parser.inline.ruler.before('autolink', 'components', readInlineMarkup);
}
