// Removes the marks of footnotes, alerts and containers, which CommonMark leaves as text. A mark goes only where the
// rest of the document shows it to be one, so the `[^a-z]` of a pattern and the `:::80` of an address stay.
import type { Env, MarkdownIt, StateCore, StateInline, Token } from 'markdown-it';

const FOOTNOTE = /\[\^([^[\]\s]+)\]/y;
const DEFINITIONS = /^[ \t]*\[\^([^[\]\s]+)\]:/gm;
const ALERT = /^\[![A-Z]+\]/;
/** With nothing after the colons, it closes a container. */
const CONTAINER_FENCES = /^[ \t]*:{3,}[ \t]*([\w-]*)(.*)/gm;

interface Footnote {
  isCited: boolean;
  /** The label at the start of each of its definitions. */
  readonly labels: Token[];
}

/** Those that a document defines, by their labels in lower case. */
const footnotesOf = new WeakMap<Env, Map<string, Footnote>>();

function dropContainerFences(paragraphs: readonly Token[]): void {
  const fences = paragraphs.map(({ content }) =>
    content.includes(':::') ? [...content.matchAll(CONTAINER_FENCES)] : [],
  );
  const unclosed: RegExpMatchArray[] = [];
  const paired = new Set<RegExpMatchArray>();
  for (const fence of fences.flat()) {
    if (fence[1] || fence[2]) unclosed.push(fence);
    else if (unclosed.length > 0) paired.add(fence).add(unclosed.pop() as RegExpMatchArray);
  }
  for (const [at, paragraph] of paragraphs.entries()) {
    if (fences[at].length === 0) continue;
    let next = 0;
    paragraph.content = paragraph.content.replace(CONTAINER_FENCES, (line, _, title) =>
      paired.has(fences[at][next++]) ? title.replace(/\{[^{}]*\}\s*$/, '').replace(/^\[(.*)\]\s*$/, '$1') : line,
    );
  }
}

function readBlockMarks({ tokens, env, inlineMode }: StateCore): void {
  if (inlineMode) return;
  const footnotes = new Map<string, Footnote>();
  for (const [at, token] of tokens.entries()) {
    if (tokens[at - 1]?.type !== 'paragraph_open') continue;
    if (tokens[at - 2]?.type === 'blockquote_open') token.content = token.content.replace(ALERT, '');
    if (!token.content.includes('[^')) continue;
    for (const [, label] of token.content.matchAll(DEFINITIONS))
      footnotes.set(label.toLowerCase(), { isCited: false, labels: [] });
  }
  footnotesOf.set(env, footnotes);
  // A fence straight after a table is read as one of its cells.
  dropContainerFences(tokens.filter(({ type }) => type === 'inline'));
}

function readFootnote(state: StateInline, isProbe: boolean): boolean {
  const { src, pos } = state;
  // A probe looks for the end of a link's text, and gives up on the link if it meets another construct in brackets.
  if (isProbe || src[pos] !== '[') return false;
  FOOTNOTE.lastIndex = pos;
  const [mark, label] = FOOTNOTE.exec(src) ?? [];
  const footnote = label && footnotesOf.get(state.env)?.get(label.toLowerCase());
  if (!mark || !footnote || pos + mark.length > state.posMax) return false;
  state.pos += mark.length;
  if (src[state.pos] === ':' && startsLine(src, pos)) {
    footnote.labels.push(Object.assign(state.push('text_special', '', 0), { content: `${mark}:` }));
    state.pos++;
  } else footnote.isCited = true;
  return true;
}

function startsLine(text: string, at: number): boolean {
  let before = at - 1;
  while (text[before] === ' ' || text[before] === '\t') before--;
  return before < 0 || text[before] === '\n';
}

function dropCitedLabels({ env, inlineMode }: StateCore): void {
  if (inlineMode) return;
  for (const { isCited, labels } of footnotesOf.get(env)?.values() ?? [])
    if (isCited) for (const label of labels) label.content = '';
}

export function withoutMarks(parser: MarkdownIt): void {
  parser.core.ruler.before('inline', 'block_marks', readBlockMarks);
  parser.inline.ruler.before('link', 'footnote', readFootnote);
  parser.core.ruler.after('inline', 'footnote_labels', dropCitedLabels);
}
