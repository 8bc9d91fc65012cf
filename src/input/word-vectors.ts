// Reads the text format of GloVe, and that of fastText and word2vec, which adds a first line with two counts.
import { describe } from '../schema/values.js';
import { badInput, readLines, readText } from './text.js';

export interface WordVectors {
  readonly dimension: number;
  /** Of a word that comes twice, the first. */
  readonly rows: ReadonlyMap<string, number>;
  readonly vectors: readonly Float32Array[];
}

/** Vectors share their memory in blocks of about this many values. */
const BLOCK_VALUES = 2 ** 18;
const COUNTS = /^(\d+)[ \t]+([1-9]\d*)$/;

/** `onLine` gets each line, without the white space at its end. */
export async function readWordVectors(path: string, onLine: (line: string) => void): Promise<WordVectors> {
  const rows = new Map<string, number>();
  const vectors: Float32Array[] = [];
  let [dimension, promised] = [0, -1];
  let room = new Float32Array();
  for await (const { value, line } of readLines(readText(path))) {
    const text = value.trimEnd();
    onLine(text);
    const counts = dimension === 0 && COUNTS.exec(text);
    if (counts) {
      [promised, dimension] = [Number(counts[1]), Number(counts[2])];
      continue;
    }
    const cells = text.split(/[ \t]+/);
    if (dimension === 0 && cells.length === 1)
      throw badInput(path, line, 'a line must be a word and its values, with spaces between');
    dimension ||= cells.length - 1;
    // A few of GloVe's words have spaces, such as ". . .".
    const wordCells = cells.length - dimension;
    if (wordCells < 1 || (wordCells > 1 && cells.slice(1, wordCells).every((cell) => Number.isFinite(Number(cell)))))
      throw badInput(path, line, `${describe(cells[0])} has ${cells.length - 1} values, not ${dimension}`);
    if (room.length < dimension) room = new Float32Array(Math.max(BLOCK_VALUES, dimension));
    for (let at = 0; at < dimension; at++) {
      room[at] = Number(cells[wordCells + at]);
      if (!Number.isFinite(room[at]))
        throw badInput(
          path,
          line,
          `value ${at + 1} of ${describe(cells[0])} is ${describe(cells[wordCells + at])}, not a finite number`,
        );
    }
    // A copy, since a slice of the line would keep all of that in memory.
    const word = [...cells.slice(0, wordCells).join(' ')].join('');
    if (!rows.has(word)) rows.set(word, vectors.length);
    vectors.push(room.subarray(0, dimension));
    room = room.subarray(dimension);
  }
  if (vectors.length === 0) throw badInput(path, undefined, 'it holds no word vectors');
  if (vectors.length < promised)
    throw badInput(path, undefined, `its first line promises ${promised} words, and it ends after ${vectors.length}`);
  return { dimension, rows, vectors };
}
