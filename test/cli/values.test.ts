import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SeenIds } from '../../src/cli/seen-ids.js';
import { fitsNumber } from '../../src/input/precision.js';
import { expectFailure, idsOf } from '../support/index.js';
import { importFile, workspace } from './workspace.js';

const BIG = '1234567890123456789';
const FINE = '0.12345678901234567890123';

it.each([
  ['a.jsonl', (row) => row],
  ['a.json', (row) => `[${row}]`],
  ['a.json', (row) => `{"items":[${row}]}`],
])('keeps as text each number of %s that would be rounded', async (name, wrap) => {
  for (const digits of [BIG, `-${BIG}`, '9007199254740993', '9007199254740993.0', FINE, '1e400', '1E-400']) {
    const row = `{"id":${digits},"user": ${digits},"deep":{"list":[1,${digits}]},"note":"a: ${BIG}"}`;
    expect((await importFile(name, wrap(row), {}, { user: 'keyword' })).documents).toEqual([
      { id: digits, user: digits, deep: { list: [1, digits] }, note: `a: ${BIG}` },
    ]);
  }
  const held =
    '[9007199254740991,0.10000000000000001,1.000000000000000056e-01,2.50000000000000000000,1e300,0.0,5e-324]';
  expect((await importFile(name, wrap(`{"id":1,"held":${held}}`))).documents).toEqual([
    { id: 1, held: JSON.parse(held) },
  ]);
});

it('takes a number for itself, with however many digits it is printed', () => {
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(doubles, fc.integer({ min: 16, max: 30 }), (number, digits) =>
      [String(number), number.toExponential(digits)].every(fitsNumber),
    ),
    { seed: 13, numRuns: 2000 },
  );
});

it('filters by a long number as a keyword', () => {
  const { json } = workspace({ 'a.jsonl': `{"id":1,"user":${BIG}}\n{"id":2,"user":1234567890123456788}` });
  json('index', 'a.jsonl', '--filterable', 'user');
  expect(idsOf(json('search', '', '--where', `{"user":"${BIG}"}`))).toEqual([1]);
});

it.each([
  ['a.csv', (digits) => `id,p.n\n1,${digits}`, (n) => ({ 'p.n': n })],
  ['a.jsonl', (digits) => `\n{"id":1,"p":[{"n":${digits}}]}`, (n) => ({ p: [{ n }] })],
])('never rounds a number cell of %s silently', async (name, content, holding) => {
  const read = (digits) => importFile(name, content(digits), {}, { 'p.n': 'number' });
  await expectFailure(() => read(BIG), 'INVALID_DOCUMENT', /:2: .*would be rounded to 1234567890123456800.*keyword/);
  expect(await read(FINE)).toMatchObject({
    documents: [holding(0.12345678901234568)],
    warnings: expect.stringMatching(/:2: .*is rounded to 0\.12345678901234568\n/),
  });
  expect(await read('20000000000000000')).toMatchObject({ documents: [holding(2e16)], warnings: '' });
});

it('warns of repeated ids with their lines, and keeps every row under --no-id', () => {
  const files = { 'a.csv': 'ID,name\n7,lamp\n8,rug\n7,desk\n', 'b.csv': 'ID,name\n8,mat\n' };
  const { stdout, stderr, status } = workspace(files).run(['index', 'a.csv', 'b.csv', '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { size: 2, repeatedIds: 2 }]);
  expect(stderr).toMatch(/a\.csv:4: .* a\.csv:2, .*"7"\n.*b\.csv:2: .* a\.csv:3, .*"8"\n.*: 2\. .*--no-id/);

  const { run, json } = workspace(files);
  expect(run(['index', 'a.csv', '--no-id', '--filterable', 'id']).stderr).toBe('');
  expect(json('index', 'a.csv', 'b.csv')).toMatchObject({ added: 1, replaced: 3, repeatedIds: 0 });
  expect(idsOf(json('search', '', '--where', '{"id":"7"}'))).toEqual(['a.csv:1', 'a.csv:3']);
});

it('finds each repeat among many ids, and no other', () => {
  const seen = new SeenIds();
  const ids = Array.from({ length: 100_000 }, (_, at) => [at, `${at}`]).flat();
  expect(ids.filter((id, at) => seen.swap(id, 0, at + 1))).toEqual([]);
  expect(ids.filter((id, at) => seen.swap(id, 1, 1)?.[1] !== at + 1)).toEqual([]);
});

it('leaves out and counts bad cells, in a file with no header and two-digit years', () => {
  const { run, json } = workspace({ 'a.csv': 'a,call us,31/12/24\nb,5,31/02/24\nc,7,1-Mar-69\n' });
  const flags = ['--no-header', '--id', 'column1', '--filterable', 'column2:number,column3:date'];
  expect(run(['index', 'a.csv', ...flags]).stderr).toMatch(/a\.csv:1: "call us".*--skip-bad-cells/);
  expect(run(['index', 'a.csv', ...flags, '--skip-bad-cells']).stderr).toMatch(/a\.csv:1: "31\/12\/24".*--dates/);
  const { stdout, stderr } = run(['index', 'a.csv', ...flags, '--skip-bad-cells', '--dates', 'dmy', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ added: 3, skippedCells: 2 });
  expect(stderr).toMatch(/a\.csv:1: "call us".*\n.*a\.csv:2: "31\/02\/24".*\n.*unreadable: 2\n$/);
  expect(json('search', '').hits.map(({ document }) => document)).toEqual([
    { column1: 'a', column3: '2024-12-31' },
    { column1: 'b', column2: 5 },
    { column1: 'c', column2: 7, column3: '1969-03-01' },
  ]);
});

it('leaves out only the bad items of a JSON list', async () => {
  const content = '{"id":1,"n":[1,"x",true,"2"]}';
  const { documents } = await importFile('a.jsonl', content, { skipBadCells: true }, { n: 'number' });
  expect(documents).toEqual([{ id: 1, n: [1, 2] }]);
});

it.each([
  ['3/4/68', 'mdy', '2068-03-04'],
  ['03.04.99 14:30', 'dmy', '1999-04-03T14:30Z'],
  ['Mar 5, 24', 'mdy', '2024-03-05'],
])('reads %s under --dates %s', async (text, dates, added) => {
  const { documents } = await importFile('a.csv', `id,added\n1,"${text}"`, { dates }, { added: 'date' });
  expect(documents).toEqual([{ id: '1', added }]);
});

it.each([
  ['+++\ntitle = "A \\"b\\"" # note\n[extra]\ntitle = "No"\n+++\n# Body', 'A "b"'],
  [`\ufeff+++\r\nid = ${BIG}\r\ntitle = '''\r\nLong'''\r\n+++\r\n\r\n# Body`, 'Long'],
  ['+++\n+++\n# Body', 'Body'],
])('reads the TOML front matter of %j', async (content, title) => {
  expect(await importFile('a.md', content)).toEqual({
    documents: [{ id: 'a.md', title, text: '# Body' }],
    warnings: '',
  });
});

it.each([
  '---\n# Slide one\nzebras are striped\n---\n# Slide two\nbody',
  '---\n# Slide one\n---\nbody',
  '---\n# Slide one\n- zebras: striped\n---\nbody',
  '---\n# Slide one\nNote: zebras\nare striped\n---\nbody',
])('keeps the text between the rules of %j', async (text) => {
  expect((await importFile('a.md', text)).documents).toEqual([{ id: 'a.md', title: 'Slide one', text }]);
});

it('leaves out YAML front matter with comments, lists and long values', async () => {
  const content = '---\n# note\ntitle: Zebras\ntags:\n- a\n\nabout: |\n  two\n  lines\nsee: [\n  b,\n]\n---\nbody';
  expect((await importFile('a.md', content)).documents).toEqual([{ id: 'a.md', title: 'Zebras', text: 'body' }]);
});
