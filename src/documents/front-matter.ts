export interface FrontMatter {
  readonly language: 'yaml' | 'toml';
  /** What stands between its fences. */
  readonly source: string;
  /** In UTF-16 units, from the start of the file to the end of its second fence. */
  readonly length: number;
}

const YAML_KEY = /^(?!- )\S.*?:(\s|$)/;
/** What may follow a key on later lines: an indented line, an item of a list, or the end of a bracketed value. */
const YAML_CONTINUATION = /^(\s|-(\s|$)|[\]}])/;
const YAML = /^\s*--- *\r?\n(?=[\w#])(.*?)\r?\n--- *(?:\r?\n|$)/s;
const TOML = /^\s*\+\+\+ *\r?\n(|.*?\n)\+\+\+ *(?:\r?\n|$)/s;

/** Dashes also rule off slides and sections. Front matter is told from those by its shape: keys, and their values. */
function isYamlMapping(source: string): boolean {
  const lines = source.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  return YAML_KEY.test(lines[0] ?? '') && lines.every((line) => YAML_KEY.test(line) || YAML_CONTINUATION.test(line));
}

export function frontMatterOf(markdown: string): FrontMatter | undefined {
  const yaml = YAML.exec(markdown);
  if (yaml && isYamlMapping(yaml[1])) return { language: 'yaml', source: yaml[1], length: yaml[0].length };
  const toml = TOML.exec(markdown);
  return toml ? { language: 'toml', source: toml[1], length: toml[0].length } : undefined;
}
