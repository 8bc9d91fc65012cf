import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Importer } from '../../src/cli/importer.js';
import { collect, expectFailure, temporaryFolder } from '../support/index.js';

function read(name, content, flags = {}) {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, content);
  const filterable = { price: 'number', added: 'date', sold: 'boolean' };
  return collect(new Importer({ index: 'idx', ...flags }, { fields: { name: 1 }, filterable }).documents([path]));
}

const ROWS = [
  { id: '007', name: 'Café "noir",\nlarge', price: 1234.5 },
  { id: '8', name: 'Tea', price: 2 },
];
const CLEAN = 'id,name,price\n007,"Café ""noir"",\nlarge",1234.5\n8,Tea,2\n';
const JSON_LINES = ROWS.map((row) => JSON.stringify(row)).join('\n');

it.each([
  ['a.csv', CLEAN],
  ['a.CSV', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['a.csv', CLEAN.replaceAll('\n', '\r')],
  ['a.csv', `Price list 2024,,\n\n${CLEAN},,\n\n`],
  ['a.csv', 'sep=;\nID;Name;Price\n007;"Café ""noir"",\nlarge";1.234,5\n8;Tea;2\n'],
  ['a.csv', 'id, name, price,\n007, "Café ""noir"",\nlarge", "€1,234.50",\n8, Tea, 2,\n'],
  ['a.tsv', 'id\tname\tprice\n007\t"Café ""noir"",\nlarge"\t1234,5\n8\tTea\t2'],
  ['a.jsonl', `\ufeff${JSON_LINES.replaceAll('\n', '\r\n\r\n')}`],
  ['a.json', JSON_LINES],
  ['a.jsonl', JSON.stringify(ROWS, null, 2)],
  ['a.csv', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ['a.json', `\ufeff${JSON.stringify(ROWS, null, 2)}`],
  ['a.json', JSON.stringify({ count: 2, items: ROWS })],
])('reads %s saved as %j', async (name, content) => expect(await read(name, content)).toEqual(ROWS));

it.each([
  [Buffer.from(CLEAN, 'latin1'), { encoding: 'windows-1252' }, /not utf-8.*--encoding/],
  [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), { encoding: 'utf-16le' }, /not utf-8.*--encoding/],
  ['id;price\n1;1.234\n', { decimal: ',' }, /a\.csv:2.*could be 1\.234 or 1234.*--decimal/],
  ['id,added\n1,03/04/2024\n', { dates: 'dmy' }, /a\.csv:2.*--dates/],
])('names the flag that settles case %#', async (content, flags, message) => {
  await expectFailure(() => read('a.csv', content), 'INVALID_DOCUMENT', message);
  expect(await read('a.csv', content, flags)).not.toEqual([]);
});

it('reads dates and booleans as people write them', async () => {
  const rows = await read('a.csv', 'id,added,sold\n1,31/12/2024,Yes\n2,01/02/2024 3:05 pm,0\n3,5 March 2024,N/A\n');
  expect(rows).toEqual([
    { id: '1', added: '2024-12-31', sold: true },
    { id: '2', added: '2024-02-01T15:05Z', sold: false },
    { id: '3', added: '2024-03-05', sold: null },
  ]);
});

it.each([
  ['a.csv', 'id,name\n1,"two\nlines"\n2,a,b\n3,c\n', /a\.csv:4: this row has 3 cells/],
  ['a.csv', 'id,name\n1,ok\n2,"open\n', /a\.csv:3: a quote opens/],
  ['a.csv', 'id,price\n1,cheap\n', /a\.csv:2: "cheap" in the column "price" is not a number/],
  ['a.csv', 'id,name,price\n1,a,2\nTotal,,2\n', /a\.csv:3: .* totals/],
  ['a.jsonl', '{"id":1}\n{"id":\n', /a\.jsonl:2/],
  ['a.json', '[\n{"id":1},\n7\n]', /a\.json:3: a row must be a JSON object/],
  ['a.json', '[{"id":1},', /a\.json:1: this is not JSON/],
])('refuses %s saved as %j', (name, content, message) =>
  expectFailure(() => read(name, content), 'INVALID_DOCUMENT', message),
);
