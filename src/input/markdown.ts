import { parse, TomlError } from 'smol-toml';
import type { Row } from './json.js';
import { placeOf, type Warn } from './text.js';

interface FrontMatter {
  /** In characters, with its fences. */
  readonly length: number;
  readonly title?: string | undefined;
}

const YAML_KEY = /^(?!- )\S.*?:(\s|$)/;
/** What may follow a key on later lines: an indented line, an item of a list, or the end of a bracketed value. */
const YAML_CONTINUATION = /^(\s|-(\s|$)|[\]}])/;

/** Dashes also rule off slides and sections. Front matter is told from those by its shape: keys, and their values. */
function isYamlMapping(source: string): boolean {
  const lines = source.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  return YAML_KEY.test(lines[0] ?? '') && lines.every((line) => YAML_KEY.test(line) || YAML_CONTINUATION.test(line));
}

function yamlFrontMatter(whole: string): FrontMatter | undefined {
  const [front, source] = /^--- *\n(?=[\w#])(.*?)\n--- *(?:\n|$)/s.exec(whole) ?? [];
  if (!front || !isYamlMapping(source)) return undefined;
  return { length: front.length, title: /^title: *(["']?)(.+?)\1 *$/m.exec(source)?.[2] };
}

function tomlFrontMatter(whole: string, path: string, warn: Warn | undefined): FrontMatter | undefined {
  const [front, source] = /^\+\+\+ *\n(|.*?\n)\+\+\+ *(?:\n|$)/s.exec(whole) ?? [];
  if (!front) return undefined;
  try {
    const { title } = parse(source, { integersAsBigInt: true });
    return { length: front.length, title: ['string', 'bigint'].includes(typeof title) ? String(title) : undefined };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    warn?.(`${placeOf(path, error.line + 1)}: the front matter is kept as text. ${error.message.split('\n')[0]}`);
    return undefined;
  }
}

/** The title is that of the front matter, or else the first main heading outside code, or else `name`. */
export function readMarkdown(file: string, path: string, name: string, warn: Warn | undefined): Row {
  const whole = file.trimStart();
  const front = yamlFrontMatter(whole) ?? tomlFrontMatter(whole, path, warn);
  const text = whole.slice(front?.length).trim();
  const heading = /^# +(.+)|^(.+)\n=+ *$/m.exec(text.replace(/^```.*?^```/gms, ''));
  const title = front?.title || (heading?.[1] ?? heading?.[2] ?? name);
  return { title: title.trim(), text };
}
