// The values of a page's front matter. It may say that the page is a draft, so what cannot be read is an error.
import { parse as parseToml, TomlError } from 'smol-toml';
import { type Document, parseDocument, visit } from 'yaml';
import { type FrontMatter, frontMatterOf, opensFrontMatter } from '../documents/front-matter.js';
import { messageOf } from '../errors.js';
import { describe, isRecord } from '../schema/values.js';
import type { Row } from './json.js';
import { badInput } from './text.js';

export interface PageFields {
  readonly fields: Row;
  readonly title: string | undefined;
  /** In UTF-16 units: where the page itself starts. */
  readonly length: number;
}

/** As in `title: Numen: a guide`, which is not YAML, but is common and can mean only one thing. */
const PLAIN_ENTRY = /^([\p{L}\w-]+:) +([^\s"'[{|>&*!#].*)$/gmu;

const quoteColons = (source: string): string =>
  source.replace(PLAIN_ENTRY, (entry, key: string, value: string) =>
    /:(\s|$)/.test(value.split(' #', 1)[0]) ? `${key} ${JSON.stringify(value.trimEnd())}` : entry,
  );

/** A number that would be written back in another way, such as `01234` or `1.10`, stays as its text. */
function parseYaml(source: string): unknown {
  const parse = (text: string): Document => parseDocument(text, { merge: true, uniqueKeys: false, logLevel: 'error' });
  let document = parse(source);
  if (document.errors.length > 0) document = parse(quoteColons(source));
  if (document.errors.length > 0) throw document.errors[0];
  visit(document, {
    // The parser's own check takes quadratic time.
    Map(_, { items }) {
      const seen = new Set<string>();
      const repeated = items.find(({ key }) => seen.size === seen.add(String(key)).size);
      if (repeated) throw new Error(`It has the key ${describe(String(repeated.key))} twice`);
    },
    Scalar(_, scalar) {
      if (typeof scalar.value === 'number' && String(scalar.value) !== scalar.source) scalar.value = scalar.source;
    },
  });
  return document.toJS() ?? {};
}

/** Integers that JavaScript would round stay as their digits, and dates become text. */
function parseFields({ language, source }: FrontMatter): Row {
  const parsed = language === 'toml' ? parseToml(source, { integersAsBigInt: true }) : parseYaml(source);
  if (!isRecord(parsed)) throw new Error('It must be keys with their values, as in "draft: true"');
  const plain = (_: string, value: unknown): unknown =>
    typeof value !== 'bigint' ? value : Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return JSON.parse(JSON.stringify(parsed, plain));
}

const lineOf = (error: unknown): number =>
  error instanceof TomlError ? error.line : ((error as { linePos?: { line: number }[] }).linePos?.[0].line ?? 1);

export function readPageFields(page: string, path: string): PageFields {
  const front = frontMatterOf(page);
  if (!front && opensFrontMatter(page)) throw badInput(path, 1, 'the front matter has no closing fence');
  if (!front) return { fields: {}, title: undefined, length: 0 };
  try {
    const fields = parseFields(front);
    const title = ['string', 'number'].includes(typeof fields.title) ? String(fields.title).trim() : undefined;
    return { fields, title, length: front.length };
  } catch (error) {
    const linesAbove = page.slice(0, front.start).split('\n').length - 1;
    // The parser counts lines from the fence.
    const problem = messageOf(error).replace(/( at line \d+, column \d+)?:?\n.*/s, '');
    throw badInput(path, linesAbove + lineOf(error), `the front matter cannot be read. ${problem}`);
  }
}
