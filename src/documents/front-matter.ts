export interface FrontMatter {
  /** JSON counts as YAML, which it is. */
  readonly language: 'yaml' | 'toml';
  /** What stands between its fences. */
  readonly source: string;
  /** In UTF-16 units, from the start of the file: where `source` starts, and where the second fence ends. */
  readonly start: number;
  readonly length: number;
}

const LINE_END = /\r\n?|\n/;
/** Dashes may name a language, as in `---toml`. */
const OPENING = /^\s*(?:---[ \t]*(?:(ya?ml|json|toml)[ \t]*)?(?:#.*)?|(\+\+\+)[ \t]*)(?:\r\n?|\n)/;
const CLOSING = {
  dashes: /(?<![^\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/,
  pluses: /(?<![^\r\n])\+\+\+[ \t]*(?:\r\n?|\n|$)/,
};
/** Hugo's JSON has no fences but its braces. */
const BARE_JSON = /^(\s*)(\{[ \t]*[\r\n].*?[\r\n]\})[ \t]*(?:\r\n?|\n|$)/s;

const YAML_KEY = /^(?!- )\S.*?:(\s|$)/;
/** What may follow a key on later lines: an indented line, an item of a list, or the end of a bracketed value. */
const YAML_CONTINUATION = /^(\s|-(\s|$)|[\]}])/;
/** Keys that prose does not start a line with. They mark front matter even where it is malformed, and may hide a draft. */
const TELLTALE_KEY =
  /^[ \t{]*["']?(?:title|description|tags|date|layout|draft|noindex|unlisted|published|robots)["']?[ \t]*[:=]/m;

/** Dashes also rule off slides and sections. Front matter is told from those by its shape: keys, and their values. */
function holdsKeys(source: string): boolean {
  if (source.trim() === '' || TELLTALE_KEY.test(source.split('```', 1)[0])) return true;
  const lines = source.split(LINE_END).filter((line) => !/^\s*(#|$)/.test(line));
  const isEntry = (line: string): boolean => YAML_KEY.test(line) || YAML_CONTINUATION.test(line);
  return YAML_KEY.test(lines[0]?.trimStart() ?? '') && lines.every(isEntry);
}

function bareJsonOf(markdown: string): FrontMatter | undefined {
  const [whole, before, source] = BARE_JSON.exec(markdown) ?? [];
  if (!whole || !TELLTALE_KEY.test(source)) return undefined;
  return { language: 'yaml', source, start: before.length, length: whole.length };
}

export function frontMatterOf(markdown: string): FrontMatter | undefined {
  const [opening, named, pluses] = OPENING.exec(markdown) ?? [];
  if (!opening) return bareJsonOf(markdown);
  const start = opening.length;
  const closing = CLOSING[pluses ? 'pluses' : 'dashes'].exec(markdown.slice(start));
  if (!closing) return undefined;
  const source = markdown.slice(start, start + closing.index);
  if (!pluses && !named && !holdsKeys(source)) return undefined;
  const language = pluses || named === 'toml' ? 'toml' : 'yaml';
  return { language, source, start, length: start + source.length + closing[0].length };
}

/** Of a file in which `frontMatterOf` finds none: whether it starts with a fence and keys all the same. */
export function opensFrontMatter(markdown: string): boolean {
  const [opening] = OPENING.exec(markdown) ?? [];
  if (!opening) return false;
  const [firstParagraph] = markdown
    .slice(opening.length)
    .trimStart()
    .split(/\n\s*\n|```/, 1);
  return TELLTALE_KEY.test(firstParagraph);
}
