import { parse, TomlError } from 'smol-toml';
import { frontMatterOf } from '../documents/front-matter.js';
import type { Row } from './json.js';
import { placeOf, type Warn } from './text.js';

/** TOML that does not parse is taken for text. */
function readFrontMatter(
  whole: string,
  path: string,
  warn: Warn | undefined,
): { length: number; title?: string | undefined } | undefined {
  const front = frontMatterOf(whole);
  if (!front) return undefined;
  const { language, source, length } = front;
  if (language === 'yaml') return { length, title: /^title: *(["']?)(.+?)\1 *$/m.exec(source)?.[2] };
  try {
    const { title } = parse(source, { integersAsBigInt: true });
    return { length, title: ['string', 'bigint'].includes(typeof title) ? String(title) : undefined };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    warn?.(`${placeOf(path, error.line + 1)}: the front matter is kept as text. ${error.message.split('\n')[0]}`);
    return undefined;
  }
}

/** The title is that of the front matter, or else the first main heading outside code, or else `name`. */
export function readMarkdown(file: string, path: string, name: string, warn: Warn | undefined): Row {
  const whole = file.trimStart();
  const front = readFrontMatter(whole, path, warn);
  const text = whole.slice(front?.length).trim();
  const heading = /^# +(.+)|^(.+)\n=+ *$/m.exec(text.replace(/^```.*?^```/gms, ''));
  const title = front?.title || (heading?.[1] ?? heading?.[2] ?? name);
  return { title: title.trim(), text };
}
