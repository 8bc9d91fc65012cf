import { Tokenizer, TokenParser, type TokenParserOptions } from '@streamparser/json';
import { messageOf } from '../errors.js';
import { describe, isRecord } from '../schema/values.js';
import { Batches } from './batches.js';
import { fitsNumber } from './precision.js';
import { badInput, type Located, peek, readLines } from './text.js';

export type Row = Record<string, unknown>;

/** Finds every number that may be too long or too large, and now and then the like inside a string. */
const LONG_NUMBERS = /[:,[]\s*-?(\d[\d.]{15,}(?:e[+-]?\d+)?|\d[\d.]*e[+-]?\d{3,})/gi;

/** Signs of those, written out so that V8 can skip through a line several characters at a time. */
const [MANY_DIGITS, LONG_EXPONENT] = [new RegExp('[\\d.]'.repeat(16)), /\d[eE][-+\d]\d\d/];

/** Ids from other systems often pass 2^53. All such whole numbers stay text, so that neighbours have one type. */
function staysText(literal: string): boolean {
  return /^-?\d+$/.test(literal) ? !Number.isSafeInteger(Number(literal)) : !fitsNumber(literal);
}

class DigitKeepingTokenizer extends Tokenizer {
  protected override parseNumber(literal: string): number {
    // The parser passes on whatever this returns.
    return (staysText(literal) ? literal : Number(literal)) as number;
  }
}

/** A streaming parser that gives a number as text where it would otherwise be rounded. */
function digitKeepingParser(options: TokenParserOptions, onValue: (value: unknown) => void): Tokenizer {
  const tokenizer = new DigitKeepingTokenizer();
  const parser = new TokenParser({ ...options, separator: '' });
  tokenizer.onToken = (token) => parser.write(token);
  tokenizer.onEnd = () => parser.isEnded || parser.end();
  parser.onValue = ({ value }) => onValue(value);
  return tokenizer;
}

/** JSON.parse is much faster, but cannot show a number's digits before Node 21. */
function parseLine(text: string): unknown {
  let parsed: unknown = JSON.parse(text);
  if (!MANY_DIGITS.test(text) && !LONG_EXPONENT.test(text)) return parsed;
  for (const [, literal] of text.matchAll(LONG_NUMBERS)) {
    if (!staysText(literal)) continue;
    digitKeepingParser({ paths: ['$'] }, (value) => {
      parsed = value;
    }).write(text);
    break;
  }
  return parsed;
}

function asRow(value: unknown, path: string, line: number): Located<Row> {
  if (!isRecord(value)) throw badInput(path, line, `a row must be a JSON object, not ${describe(value)}`);
  return { value, line };
}

export function readJsonLines(chunks: AsyncIterable<string>, path: string): Batches<Located<Row>> {
  return readLines(chunks).map(({ value, line }) => {
    let parsed: unknown;
    try {
      // Trimming also drops the byte-order mark of each file that was joined into this one.
      parsed = parseLine(value.trim());
    } catch (error) {
      throw badInput(path, line, `this line is not one JSON value: ${messageOf(error)}`);
    }
    return asRow(parsed, path, line);
  });
}

/** An export such as `{ "count": 2, "items": [...] }` holds its rows in its one list of objects. */
function unwrap(value: unknown): unknown[] {
  if (!isRecord(value) || Object.keys(value).some((key) => /^_?id$/i.test(key))) return [value];
  const lists = Object.values(value).filter((item) => Array.isArray(item) && item.length > 0 && item.every(isRecord));
  return lists.length === 1 ? (lists[0] as unknown[]) : [value];
}

/** The items of a JSON array, streamed, or else each JSON object of the file. */
export function readJson(text: AsyncGenerator<string>, path: string): Batches<Located<Row>> {
  return new Batches(jsonValues(text, path)).map(({ value, line }) => asRow(value, path, line));
}

async function* jsonValues(text: AsyncGenerator<string>, path: string): AsyncGenerator<Located<unknown>[]> {
  const [head, chunks] = await peek(text, 4096);
  const isArray = head.trimStart().startsWith('[');
  const found: Located<unknown>[] = [];
  let line = 1;
  const parser = digitKeepingParser({ paths: [isArray ? '$.*' : '$'], keepStack: !isArray }, (value) =>
    found.push({ value, line }),
  );
  const feed = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      throw badInput(path, line, `this is not JSON: ${messageOf(error)}`);
    }
  };
  let mayBeWrapper = !isArray;
  for await (const chunk of chunks) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      feed(() => parser.write(piece));
      if (piece.endsWith('\n')) line++;
    }
    // Only an object that is alone in its file may be a wrapper, so the first waits for the second.
    mayBeWrapper &&= found.length < 2;
    if (!mayBeWrapper) yield found.splice(0);
  }
  feed(() => parser.isEnded || parser.end());
  const [first] = found;
  yield mayBeWrapper && found.length === 1 ? unwrap(first.value).map((value) => ({ value, line: first.line })) : found;
}
