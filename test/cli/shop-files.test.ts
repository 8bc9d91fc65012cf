import { expect, it } from 'vitest';
import { readList } from '../../src/input/cells.js';
import { documentsIn, importFile, workspace } from './workspace.js';

const SHOP = `Handle,Title,Body (HTML),Tags,Variant SKU,Variant Price,Variant Barcode,Image Src
ring,Opal ring,<p>A <strong>fine</strong> ring</p>,"Gold, Opal",R-1,40,'4000000000013,a.jpg
ring,,,,R-2,45,'0400000000020,
ring,,,,,,,b.jpg
torch,Torch,<p>For cr&egrave;me br&ucirc;l&eacute;e</p>,Gold,T-1,20,,c.jpg
`;
const FLAGS = ['--id', 'Variant SKU', '--filterable', 'Handle,Tags,Variant Price:number'];
const SHAPING = ['--fill-down', 'Handle', '--list', 'Tags', '--html', 'Body (HTML)'];

it("reads a shop's export, and later files in the same way", async () => {
  const { run, json, cwd } = workspace({
    'shop.csv': SHOP,
    'more.csv': 'Variant SKU,Tags,Maker\nX-1,Steel;Opal,Acme\n',
  });
  const { status, stderr } = run(['index', 'shop.csv', ...FLAGS, ...SHAPING]);
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/^[^\n]*shop.csv[^\n]*4: this row has no "Variant SKU"\n.*Rows left out.*: 1\..*\n$/),
  ]);
  expect((await documentsIn(cwd))[1]).toMatchObject({
    Title: 'Opal ring',
    Tags: ['Gold', 'Opal'],
    'Variant Price': 45,
    'Variant Barcode': '0400000000020',
  });
  const skus = (...args) =>
    json('search', ...args)
      .hits.map(({ id }) => id)
      .sort();
  expect([skus('strong'), skus('brulee'), skus('4000000000013')]).toEqual([[], ['T-1'], ['R-1']]);
  expect(run(['search', 'brulee']).stdout).toContain('For crème [brûlée]');
  expect(run(['index', 'more.csv']).stderr).toBe('');
  expect([skus('', '--where', '{"Tags":"Opal"}'), skus('acme')]).toEqual([['R-1', 'R-2', 'X-1'], ['X-1']]);
  expect(run(['alter', '--no-html', '--exact-words', 'Title,Handle']).status).toBe(0);
  expect([skus('strong'), skus('torches')]).toEqual([['R-1', 'R-2'], []]);
});

it('remembers --fill-down, and neither copies nor drops what a variant has of its own', async () => {
  const { run, cwd } = workspace({
    'shop.csv': SHOP.replace("'0400000000020", ''),
    'unnamed.csv': `${SHOP}torch,,,,,25,,\n`,
  });
  run(['index', 'shop.csv', ...FLAGS, '--fill-down', 'Handle']);
  run(['index', 'shop.csv']);
  const [, second] = await documentsIn(cwd);
  expect([second.Title, second['Variant Barcode']]).toEqual(['Opal ring', undefined]);
  expect(run(['index', 'unnamed.csv'])).toMatchObject({ status: 1, stderr: expect.stringMatching(/6: .*no id/) });
  expect(run(['index', 'shop.csv', '--html', 'Body (HTML)']).stderr).toMatch(/run numen alter with the same --html/);
});

it('says which flags a file looks as if it needs', async () => {
  const { warnings } = await importFile('shop.csv', SHOP, {}, { Tags: 'keyword' });
  for (const flag of ['--html "Body (HTML)"', '--list Tags', '--fill-down Handle']) expect(warnings).toContain(flag);
  const people = 'id,name,note\n1,"Lovelace, Ada",a < b\n2,"Turing, Alan",\n3,"Hopper, Grace",x\n';
  expect((await importFile('people.csv', people, {}, { name: 'keyword' })).warnings).toBe('');
});

it.each([
  ['Gold, Opal,', ['Gold', 'Opal']],
  ['1,5; 2,5', ['1,5', '2,5']],
  ['a|b, c', ['a', 'b, c']],
  ['Nuts\\, bolts, Tools', ['Nuts, bolts', 'Tools']],
  ['["a, b", "caf\\u00e9"]', ['a, b', 'café']],
  ["['a', 'b']", ['a', 'b']],
  ['{a,"b c"}', ['a', 'b c']],
  ['[]', []],
  ['R&amp;D, Toys', ['R&amp;D', 'Toys']],
  ['[Sale] Winter, Wool [new]', ['[Sale] Winter', 'Wool [new]']],
])('reads the list %s', (cell, items) => expect(readList(cell)).toEqual(items));

it('takes the digits that a spreadsheet has guarded', async () => {
  const text = `id,isbn,note\n="0001",="9780000000002",'90\n"=""2""","=""""",'tis\n`;
  expect((await importFile('books.csv', text)).documents).toEqual([
    { id: '0001', isbn: '9780000000002', note: "'90" },
    { id: '2', note: "'tis" },
  ]);
});

it('makes points of GeoJSON, of well-known text and of any two columns', () => {
  const features = [
    {
      type: 'Feature',
      id: 'a',
      geometry: { type: 'Point', coordinates: [2.35, 48.86] },
      properties: { name: 'Paris' },
    },
  ];
  const files = {
    'places.geojson': JSON.stringify({ type: 'FeatureCollection', features }),
    'cells.csv': 'id,geometry\nb,"{""type"":""Point"",""coordinates"":[2.35,48.86]}"\nc,POINT (2.35 48.86)\n',
    'columns.csv': 'id,X,Y\nd,2.35,48.86\ne,48.86,2.35\n',
    'moved.csv': 'id,X,Y\ne,2.35,48.86\n',
  };
  const { run, json } = workspace(files);
  expect(run(['index', 'columns.csv', '--filterable', 'geometry:point']).stderr).toContain(
    '--point geometry:LATITUDE,LONGITUDE',
  );
  expect(run(['index', 'places.geojson', 'cells.csv', 'columns.csv', '--point', 'geometry:Y,X']).stderr).toBe('');
  const near = () =>
    json('search', '', '--where', '{"geometry":{"within":{"lat":48.86,"lon":2.35,"meters":9}}}').hits.map(
      ({ id }) => id,
    );
  expect(near()).toEqual(['a', 'b', 'c', 'd']);
  run(['index', 'moved.csv', '--update']);
  expect(near()).toEqual(['a', 'b', 'c', 'd', 'e']);
});

it('pins, prefers, groups, counts buckets and pages from the command line', () => {
  const { run, json } = workspace({ 'shop.csv': SHOP });
  run(['index', 'shop.csv', ...FLAGS, ...SHAPING]);
  const first = json('search', 'ring', '--pin', 'T-1', '--limit', '2', '--cursor', '--interval', 'Variant Price:25');
  expect(first).toMatchObject({
    hits: [{ id: 'T-1' }, { id: 'R-1' }],
    facets: {
      'Variant Price': [
        { value: 0, count: 1 },
        { value: 25, count: 2 },
      ],
    },
  });
  expect(json('search', 'ring', '--pin', 'T-1', '--after', first.cursor).hits).toMatchObject([{ id: 'R-2' }]);
  const grouped = run([
    'search',
    'opal ring absentee',
    '--match',
    'most',
    '--distinct',
    'Handle',
    '--group',
    '2',
    '--prefer',
    '{"where":{"Variant Price":45}}',
  ]);
  expect(grouped.stdout).toContain('2 in its group: R-2, R-1');
});
