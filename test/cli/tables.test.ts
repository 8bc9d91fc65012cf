import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { expectFailure } from '../support/index.js';
import { importFile } from './workspace.js';

const range = (length) => Array.from({ length }, (_, at) => at);

it.each([
  ['a.csv', ',', ' | '],
  ['a.csv', ',', '\t'],
  ['a.csv', ',', ';'],
  ['a.csv', ';', ','],
  ['a.tsv', '\t', ','],
])('reads %s with the delimiter %j, though its cells hold tables with %j', async (name, delimiter, inner) => {
  // The last size puts the end of the first row past the sample that the layout is found from.
  for (const [rowCount, lineCount] of [
    [300, 30],
    [1, 30],
    [2, 4000],
  ]) {
    const lines = range(lineCount).map((at) => [`Widget ${at}`, '2 pcs', '37 EUR'].join(inner));
    const rows = range(rowCount).map((at) => ({ id: `${at}`, title: `Order ${at}`, body: lines.join('\n') }));
    expect(await importFile(name, Papa.unparse(rows, { delimiter }))).toEqual({ documents: rows, warnings: '' });
  }
});

it('reads back any table that another CSV writer saves', async () => {
  const pieces = ['a', 'é', '12', ' ', ',', ';', '|', '\t', '"', '\n', '# ', 'x|y|z\n', '1;2\n', '3,4,5\n', 'b\tc\n'];
  const cell = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
  const names = ['title', '# of items', 'Price, net', 'a;b', 'x|y', 'size "in"', 'two\nlines'];
  const tables = fc.record({
    file: fc.constantFrom(['a.csv', ','], ['a.csv', ';'], ['a.tsv', '\t']),
    columns: fc.shuffledSubarray(names, { minLength: 2, maxLength: 4 }),
    cells: fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 12 }),
    quotes: fc.boolean(),
    newline: fc.constantFrom('\n', '\r\n'),
  });
  await fc.assert(
    fc.asyncProperty(tables, async ({ file: [name, delimiter], columns, cells, quotes, newline }) => {
      const fields = [...columns, 'id'];
      const data = cells.map((row, at) => [...row.slice(0, columns.length), `r${at}`]);
      const content = Papa.unparse({ fields, data }, { delimiter, quotes, newline });
      // A table that can be read in two ways is refused, and the flags that the message names must then do.
      const read = (flags) =>
        importFile(name, content, flags).catch((error) => {
          if (!flags.quotes && /set --quotes$/.test(error.message)) return read({ ...flags, quotes: true });
          if (!flags.delimiter && /two delimiters fit/.test(error.message)) return read({ ...flags, delimiter });
          throw error;
        });
      const { documents } = await read({});
      const expected = data.map((row) => row.map((text, at) => [fields[at], text.trim()]).filter(([, text]) => text));
      expect(documents).toEqual(expected.map(Object.fromEntries));
    }),
    { seed: 13, numRuns: process.env.NUMEN_LONG ? 4000 : 400 },
  );
});

it.each([
  ['id,tags,note\n1,a|b\n2,c|d\n', [{ tags: 'a|b' }, { tags: 'c|d' }]],
  ['text\nred; green\nblue; pink\n', [{ text: 'red; green' }, { text: 'blue; pink' }]],
  ['text\na|b\nc\nd|e|f\n', [{ text: 'a|b' }, { text: 'c' }, { text: 'd|e|f' }]],
  [',text\n0,red\n1,blue\n', [{ text: 'red' }, { text: 'blue' }]],
  ['a,b\n"x, y" ,z\n"""q"" ","" \n', [{ a: 'x, y', b: 'z' }, { a: '"q"' }]],
  ['a,b\n"two\nlines"\t,"Weird Al" live\n', [{ a: 'two\nlines', b: '"Weird Al" live' }]],
  ['a,b\n12" single,z\n', [{ a: '12" single', b: 'z' }]],
])('reads %j', async (content, documents) => {
  expect(await importFile('a.csv', content)).toMatchObject({ documents, warnings: '' });
});

it('says when it leaves out a title, and names the flag that keeps it', async () => {
  expect(await importFile('a.csv', 'Stock\na,b\nc,d\n')).toMatchObject({
    documents: [{ a: 'c', b: 'd' }],
    warnings: expect.stringMatching(/^a\.csv:2: .*--header 1$/),
  });
});

it('asks whether a line is a title, or the name of the only column', async () => {
  const content = 'tags\na;b\nc;d\n';
  await expectFailure(() => importFile('a.csv', content), 'INVALID_DOCUMENT', /:1: .*--header 2 or --header 1$/);
  expect((await importFile('a.csv', content, { header: 2 })).documents).toMatchObject([{ a: 'c', b: 'd' }]);
  expect((await importFile('a.csv', content, { header: 1 })).documents).toMatchObject([
    { tags: 'a;b' },
    { tags: 'c;d' },
  ]);
});

const albums = (fourth, before = []) =>
  [...before, '"Weird Al live', 'Blue', 'Red', fourth, 'Green'].map((title, at) => ({
    id: `${at}`,
    title,
    year: '1990',
  }));
const unquoted = (rows, delimiter) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(delimiter)}\n`).join('');

it.each(['12" single', 'no other quote', '"Quoted"'])('reads or refuses a stray quote, before %j', async (fourth) => {
  const rows = albums(fourth);
  expect(await importFile('a.tsv', unquoted(rows, '\t'))).toEqual({ documents: rows, warnings: '' });
  const late = albums(fourth, Array(700).fill('x'.repeat(100)));
  for (const [name, delimiter, table, line] of [
    ['a.csv', ',', rows, 2],
    ['a.tsv', '\t', late, 702],
  ]) {
    const content = unquoted(table, delimiter);
    await expectFailure(() => importFile(name, content), 'INVALID_DOCUMENT', new RegExp(`:${line}: .*--no-quotes`));
    expect((await importFile(name, content, { quotes: false })).documents).toEqual(table);
  }
});

it.each([
  ['a.csv', ','],
  ['a.csv', ';'],
  ['a.csv', '|'],
  ['a.tsv', '\t'],
])('stops where two stray quotes join rows of %s with %j', async (name, delimiter) => {
  const rows = albums('single 12"');
  const content = unquoted(rows, delimiter);
  const withShortRow = content.replace(`Red${delimiter}1990`, 'Red');
  for (const [text, flags] of [[content], [content, { delimiter }], [withShortRow, { delimiter }]])
    await expectFailure(() => importFile(name, text, flags), 'INVALID_DOCUMENT', /:2: .*2 to 5.*--no-quotes.*--quotes/);
  expect(await importFile(name, content, { quotes: false })).toEqual({ documents: rows, warnings: '' });
  expect(await importFile(name, content, { quotes: true })).toMatchObject({
    documents: [{ id: '0' }, { id: '4' }],
    warnings: '',
  });
});

it('stops where two stray quotes join the cells of a row', () =>
  expectFailure(
    () => importFile('a.csv', 'id,title,size\n1,Blue,7\n2,"Weird Al,12"\n'),
    'INVALID_DOCUMENT',
    /a\.csv:3: quotes make one cell of several/,
  ));

it.each([
  ['name;price, EUR\nOekamusa;0,50\nLuciu;1,50', {}, { name: 'Oekamusa', 'price, EUR': '0,50' }],
  ['Lamp;12,50\nDesk;80,00', { header: false }, { 'column 1': 'Lamp', 'column 2': '12,50' }],
])('stops where two delimiters fit %j', async (content, flags, first) => {
  await expectFailure(() => importFile('a.csv', content, flags), 'INVALID_DOCUMENT', /a\.csv: .*--delimiter ";"$/);
  const named = await importFile('a.csv', content, { ...flags, delimiter: ';' });
  expect(named).toMatchObject({ documents: [first, {}], warnings: '' });
});

it.each([
  ['id,title\n1,Lamp\n2,Desk, oak, large\n3,Chair\n', 3],
  ['id,title\n1,Desk,oak,large\n', 2],
  ['id,title\n1,Lamp\n2,Desk,oak,large\n3,Bed,ash,small\n4,Chair\n', 3],
  ['id,title\n1,Lamp\n2,Desk, oak, large\n3,Bed, ash, small\n', 3],
  ['Stock\nid,title\n1,Lamp\n2,Desk, oak, large\n', 4],
])('does not take the bad row of %j for its header', (content, line) =>
  expectFailure(() => importFile('a.csv', content), 'INVALID_DOCUMENT', new RegExp(`:${line}: this row has 4 cells`)),
);

it('still passes over labelled notes above a short table', async () => {
  const { documents } = await importFile('a.csv', 'Account,12\nOwner,Shop\nid,a,b,c,d\n1,w,x,y,z\n');
  expect(documents).toEqual([{ id: '1', a: 'w', b: 'x', c: 'y', d: 'z' }]);
});

it('keeps apart two cells of a TSV row that start and end with a quote', async () => {
  const rows = [{ id: '1', title: '"Weird Al', size: '12"' }];
  expect((await importFile('a.tsv', unquoted(rows, '\t'))).documents).toEqual(rows);
});

it('refuses a stray quote that takes in the next cell', () =>
  expectFailure(() => importFile('a.csv', 'a,b\n"Weird Al,12" single\n'), 'INVALID_DOCUMENT', /a\.csv:2: a quote/));

it('keeps every row of a file with no header, the first and its repeats too', async () => {
  const { documents } = await importFile('a.csv', 'sep=;\nx;x\nx;x\ny;;z\n', { header: false });
  expect(documents).toEqual([
    { id: 'a.csv:1', 'column 1': 'x', 'column 2': 'x' },
    { id: 'a.csv:2', 'column 1': 'x', 'column 2': 'x' },
    { id: 'a.csv:3', 'column 1': 'y', 'column 3': 'z' },
  ]);
});
