import { createReadStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ioError, NumenError, systemCode } from '../errors.js';
import { Batches } from './batches.js';

/** A value from a file, and the line on which it starts. */
export interface Located<Value> {
  readonly value: Value;
  readonly line: number;
}

/** Takes a message about something that was read, but perhaps not as its author meant. */
export type Warn = (message: string) => void;

export function placeOf(path: string, line: number | undefined): string {
  return `${path === '-' ? 'stdin' : path}${line ? `:${line}` : ''}`;
}

export function badInput(path: string, line: number | undefined, problem: string): NumenError {
  return new NumenError('INVALID_DOCUMENT', `${placeOf(path, line)}: ${problem}`);
}

const CHUNK_BYTES = 2 ** 18;
const PDF = [...Buffer.from('%PDF-')];

export function bytesOf(path: string): AsyncIterable<Uint8Array> {
  if (path === '-') return process.stdin;
  const bytes = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  // The last stream of a pipeline passes any error on to its reader.
  return /\.gz$/i.test(path) ? pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : bytes;
}

/** For many small files, where a stream would take longer than the reading. */
export function* wholeFile(path: string): Generator<Uint8Array> {
  yield readFileSync(path);
}

/** The text of a file, `-` for stdin, in chunks, with every line ending as \n. */
export async function* readText(
  path: string,
  encoding = 'utf-8',
  read: (path: string) => Iterable<Uint8Array> | AsyncIterable<Uint8Array> = bytesOf,
): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const wrongEncoding = (): NumenError =>
    badInput(
      path,
      undefined,
      `it is not ${encoding} text. Name its encoding, as in --encoding windows-1252 or --encoding utf-16le`,
    );
  let [isFirst, afterReturn] = [true, false];
  try {
    for await (const bytes of read(path)) {
      if (isFirst && PDF.every((byte, at) => bytes[at] === byte))
        throw badInput(
          path,
          undefined,
          'it is a PDF, which is read only with --passages and under a name that ends in .pdf',
        );
      isFirst = false;
      const text = decoder.decode(bytes, { stream: true });
      if (text.includes('\0'))
        throw badInput(
          path,
          undefined,
          'it holds a NUL byte, so it is binary or UTF-16. For UTF-16, set --encoding utf-16le',
        );
      const fresh = afterReturn && text[0] === '\n' ? text.slice(1) : text;
      yield fresh.replaceAll('\r\n', '\n').replaceAll('\r', '\n');
      afterReturn = text.endsWith('\r');
    }
    decoder.decode();
  } catch (error) {
    throw systemCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? wrongEncoding() : ioError(`read ${path}`, error);
  }
}

export async function joined(chunks: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of chunks) text += chunk;
  return text;
}

/** The lines that are not blank. */
export function readLines(chunks: AsyncIterable<string>): Batches<Located<string>> {
  async function* batches(): AsyncGenerator<string[]> {
    let rest = '';
    for await (const chunk of chunks) {
      const lines = chunk.split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      yield lines;
    }
    yield [rest];
  }
  let line = 0;
  return new Batches(batches()).map((value) => {
    line++;
    return value.trim() === '' ? undefined : { value, line };
  });
}

/** The first `length` characters or more, and a stream that still has them. */
export async function peek(chunks: AsyncGenerator<string>, length: number): Promise<[string, AsyncGenerator<string>]> {
  let head = '';
  for (let step = await chunks.next(); !step.done; step = await chunks.next()) {
    head += step.value;
    if (head.length >= length) break;
  }
  async function* all(): AsyncGenerator<string> {
    yield head;
    yield* chunks;
  }
  return [head, all()];
}
