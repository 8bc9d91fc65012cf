import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Importer } from '../../src/cli/importer.js';
import { fittedPatches } from '../../src/cli/update.js';
import { createIndex, openIndex } from '../../src/index.js';
import { expectFailure, found } from '../support/index.js';
import { documentsIn, importFile, workspace } from './workspace.js';

async function search(cwd, query) {
  await using index = await openIndex(join(cwd, 'idx'), { readOnly: true });
  return await found(index, query);
}

it('gives the columns of later tables and patches the spelling that the index has', async () => {
  const { cwd, json } = workspace({
    'a.csv': 'id,Title,Stock Level\n1,Lamp,4\n2,Rug,\n',
    'b.csv': 'ID,TITLE\n3,Desk\n',
    'c.csv': 'id,title,stock-level\n4,Mat,1\n',
    'patch.csv': 'id,title,stock_level\n1,Brass lamp,5\n2,,6\n',
  });
  json('index', 'a.csv', 'b.csv');
  json('index', 'c.csv');
  expect(json('index', 'patch.csv', '--update').updated).toBe(2);
  expect(await documentsIn(cwd)).toEqual([
    { id: '1', Title: 'Brass lamp', 'Stock Level': '5' },
    { id: '2', Title: 'Rug', 'Stock Level': '6' },
    { id: '3', Title: 'Desk' },
    { id: '4', Title: 'Mat', 'Stock Level': '1' },
  ]);
});

it('never makes one column of two', async () => {
  const { documents } = await importFile(
    'a.csv',
    'id,A B,a_b,Name,name\n1,w,x,y,\n',
    {},
    { ab: 'keyword', name: 'keyword' },
  );
  expect(documents).toEqual([{ id: '1', ab: 'w', a_b: 'x', Name: 'y' }]);
});

async function patched(document, name, content) {
  const index = createIndex({ filterable: { place: 'point' } });
  await index.add({ id: '1', ...document });
  const { cwd } = workspace({ [name]: content });
  const importer = new Importer({ index: join(cwd, 'idx'), update: true }, index.info().options);
  await index.update(fittedPatches(index, importer, [join(cwd, name)]));
  const { id, ...rest } = await index.get('1');
  return rest;
}

const at = (Lat, Lon) => ({ Lat, Lon, place: { lat: Number(Lat), lon: Number(Lon) } });
const OWN_POINT = { ...at('1', '2'), place: { lat: 8, lon: 9 } };

it.each([
  [at('1', '2'), 'a.jsonl', '{"id":1,"lat":null,"lon":null}', {}],
  [at('1', '2'), 'a.csv', 'id,lat,lon\n1,N/A,N/A', { Lat: 'N/A', Lon: 'N/A' }],
  [at('1', '2'), 'a.csv', 'id,lat,lon\n1,5,', at('5', '2')],
  [at('1', '2'), 'a.csv', 'id,longitude\n1,6', at('1', '6')],
  [at('1', '2'), 'a.csv', 'id,lat,lon\n1,5,\n1,,6', at('5', '6')],
  [at('1', '2'), 'a.csv', 'id,name\n1,Mill', { ...at('1', '2'), name: 'Mill' }],
  [{}, 'a.csv', 'id,Lat,Lon\n1,5,6', at('5', '6')],
  [OWN_POINT, 'a.jsonl', '{"id":1,"lat":null,"lon":null}', { place: OWN_POINT.place }],
])('patches %j with %s %j', async (document, name, content, expected) => {
  expect(await patched(document, name, content)).toEqual(expected);
});

it('refuses a patch that leaves half a point', () =>
  expectFailure(
    () => patched(at('1', '2'), 'a.jsonl', '{"id":1,"lat":null}'),
    'INVALID_DOCUMENT',
    /a\.jsonl:1: .* is not "lat, lon"/,
  ));

it.each(['#N/A', 'NaN', '-'])('removes a value for the cell null, and not for %s', async (cell) => {
  const document = { place: { lat: 1, lon: 2 } };
  expect(await patched(document, 'a.csv', 'id,place\n1,NULL')).toEqual({});
  await expectFailure(() => patched(document, 'a.csv', `id,place\n1,${cell}`), 'INVALID_DOCUMENT', /a\.csv:2: .*null/);
});

it('drops the leading zeros of a number only when told to', async () => {
  const read = (flags) => importFile('a.csv', 'id,zip\n1,0\n2,0.5\n3,01234', flags, { zip: 'number' });
  for (const flags of [{}, { skipBadCells: true }])
    await expectFailure(() => read(flags), 'INVALID_DOCUMENT', /:4: "01234" .* become 1234.*keyword.*--drop-zeros/);
  expect((await read({ dropZeros: true })).documents.map(({ zip }) => zip)).toEqual([0, 0.5, 1234]);
});

const BOOKS = 'id,title,year,zip,sold\n1,Dune,1984,01234,yes\n';

it('keeps the zeros of a column that alter makes a number, and goes on searching it and every new string', async () => {
  const { cwd, json, run } = workspace({ 'a.csv': BOOKS, 'b.csv': 'id,year,author\n2,1815,Austen\n' });
  json('index', 'a.csv');
  expect(run(['alter', '--filterable', 'year:number,zip:number']).stderr).toMatch(/"01234" .* would become 1234/);
  json('alter', '--filterable', 'year:number,zip');
  expect(await search(cwd, '1984')).toEqual(['1']);
  expect(run(['alter', '--filterable', 'year:number,zip,sold:boolean']).stderr).toMatch(/No longer searched: "sold"/);
  json('index', 'b.csv');
  expect((await documentsIn(cwd))[0]).toEqual({ id: '1', title: 'Dune', year: 1984, zip: '01234', sold: true });
  for (const [query, id] of Object.entries({ 1984: '1', '01234': '1', 1815: '2', austen: '2' }))
    expect(await search(cwd, query)).toEqual([id]);
});

it('searches a new number under --fields that lists just the fields found, and refuses a misspelt one', async () => {
  const { cwd, json, run } = workspace({ 'a.csv': 'id,title,year\n1,Dune,1984\n' });
  json('index', 'a.csv');
  expect(run(['alter', '--fields', 'titel,year']).stderr).toMatch(/value in "titel", and --fields leaves out "title"/);
  json('alter', '--fields', 'title:2,year', '--filterable', 'year:number');
  expect([await search(cwd, '1984'), await search(cwd, 'dune')]).toEqual([['1'], ['1']]);
});
