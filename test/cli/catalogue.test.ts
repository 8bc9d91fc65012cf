import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readSynonyms } from '../../src/input/synonyms.js';
import { expectFailure, idsOf } from '../support/index.js';
import { importFile, workspace } from './workspace.js';

const SHOP = `id,Title,Product,Price,Latitude,Longitude
1,Zebra tv,a,"1,200.50",48.86,2.35
2,Ärger television,a,30,51.5,-0.12
3,Oak tv stand,b,80,52.52,13.4
`;

it('builds a catalogue, changes it in place, and searches it with every flag', () => {
  const { run, json } = workspace({
    'shop.csv': SHOP,
    'synonyms.txt': 'tv, television\n',
    'prices.csv': 'id,price\n3,70\n9,1\n',
    'wrong.csv': 'id,title\n1,Changed\n,Lost\n',
  });
  json('index', 'shop.csv', '--fields', 'Title', '--filterable', 'Product,place:point', '--synonyms', 'synonyms.txt');
  const altered = json('alter', '--filterable', 'product,title,price:number,place:point');
  expect(altered.options.filterable).toEqual({ Price: 'number', Product: 'keyword', Title: 'keyword', place: 'point' });
  expect(json('index', 'prices.csv', '--update')).toEqual({ updated: 1, missing: ['9'], size: 3, files: 1 });
  expect(run(['index', 'wrong.csv', '--update']).stderr).toMatch(/wrong\.csv:3: this row has no id/);

  const summaries = [
    '--stats',
    'price',
    '--ranges',
    '{"price":{"low":{"lt":100}}}',
    '--starts-with',
    'title:ar',
    '--count',
  ];
  const result = json(
    'search',
    'tv',
    '--distinct',
    'product',
    '--near',
    'place:51,0',
    '--select',
    'price',
    ...summaries,
  );
  expect(result).toMatchObject({
    hits: [
      { id: '2', document: { Price: 30 }, distance: expect.closeTo(56_220, -2) },
      { id: '3', document: { Price: 70 } },
    ],
    total: 2,
    facets: { Price: [{ value: 'low', count: 2 }], Title: [{ value: 'Ärger television', count: 1 }] },
    stats: { Price: { min: 30, max: 1200.5 } },
  });
  expect(idsOf(json('search', '', '--sort', '_score,title', '--locale', 'de'))).toEqual(['2', '3', '1']);
  expect(run(['search', 'zebra', '--select', 'title,price', '--stats', 'price']).stdout).toMatch(
    /Title: \[Zebra\] tv\n {3}Price: 1200\.5\nPrice: from 1200\.5 to 1200\.5\n/,
  );

  expect(run(['alter', '--filterable', 'longitude:number,latitude:date']).status).toBe(1);
  const { options } = json('alter', '--no-synonyms');
  expect([options.synonyms, options.filterable]).toEqual([undefined, altered.options.filterable]);
  expect(json('search', 'zebra').hits[0].document.Longitude).toBe('2.35');
});

it.each([
  'id,place\n1,"48.856, -2.35"',
  'id,place\n1,"(48.856,-2.35)"',
  'id,place\n1,48.856 −2.35',
  'id,place\n1,"48,856; -2,35"',
  'id;Lat;Lng\n1;48,856;-2,35',
  'id,place.lat,place.lon\n1,48.856,-2.35',
  'id,place_latitude,place_longitude,lat,lon\n1,48.856,-2.35,0,0',
])('reads the point of %j', async (text) => {
  const { documents } = await importFile('places.csv', text, {}, { place: 'point' });
  expect(documents[0].place).toEqual({ lat: 48.856, lon: -2.35 });
});

it.each(['id,place\n1,"91, 0"', 'id,place\n1,Paris', 'id,lat,lon\n1,48.8,'])('refuses the point of %j', (text) =>
  expectFailure(
    () => importFile('places.csv', text, {}, { place: 'point' }),
    'INVALID_DOCUMENT',
    /places\.csv:2: .* is not "lat, lon"/,
  ),
);

it('reads synonyms as rules or as JSON, and names the line of a wrong rule', async () => {
  const expected = [
    ['tv', 'flat screen'],
    { from: 'k8s', to: ['kubernetes'] },
    { from: 'kube', to: ['kubernetes'] },
    ['1,000', '1k'],
  ];
  const { cwd } = workspace({
    'rules.txt': '\ufeff# Screens\r\ntv; "flat screen",,\r\n\r\nk8s, kube => kubernetes\r\n1\\,000\t1k',
    'rules.json': JSON.stringify(expected),
    'wrong.txt': 'a, b\nalone\n',
  });
  for (const name of ['rules.txt', 'rules.json']) expect(await readSynonyms(join(cwd, name))).toEqual(expected);
  await expectFailure(() => readSynonyms(join(cwd, 'wrong.txt')), 'INVALID_DOCUMENT', /wrong\.txt:2: a rule is/);
});

it('patches numeric ids from a table, builds a slider, and says what an alter drops', () => {
  const { run, json } = workspace({
    'shop.jsonl': '{"id":7,"price":1,"brand":"a"}\n{"id":8,"price":50,"brand":"b"}\n',
    'prices.csv': 'id,price\n7,5\n',
  });
  json('index', 'shop.jsonl', '--filterable', 'price:number,brand');
  expect(json('index', 'prices.csv', '--update').updated).toBe(1);
  const slider = json('search', '', '--where', '{"price":5}', '--stats', 'price', '--exclude-own-filter');
  expect([idsOf(slider), slider.stats.price]).toEqual([[7], { min: 5, max: 50 }]);
  expect(run(['alter', '--filterable', 'brand']).stderr).toMatch(/No longer filterable: "price"/);
});
