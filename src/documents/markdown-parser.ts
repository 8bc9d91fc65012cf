import MarkdownIt from 'markdown-it';

export const parser = new MarkdownIt({ html: true });

export type Token = ReturnType<typeof parser.parse>[number];

/** A little short of the depth at which the parser gives up on the rest of the text. */
const DEEPEST = parser.options.maxNesting - 10;

// Takes a line for a paragraph where the parser would lose it: too deep, or a footnote that looks like a link's address.
parser.block.ruler.before('table', 'line', (state, line) => {
  const start = state.bMarks[line] + state.tShift[line];
  const isFootnote = state.src.startsWith('[^', start) && state.sCount[line] - state.blkIndent < 4;
  if (state.level < DEEPEST && !isFootnote) return false;
  state.line = line + 1;
  state.push('paragraph_open', 'p', 1).map = [line, line + 1];
  Object.assign(state.push('inline', '', 0), { content: state.src.slice(start, state.eMarks[line]), children: [] });
  state.push('paragraph_close', 'p', -1);
  return true;
});
