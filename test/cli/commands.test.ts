import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { VARIANTS } from '../support/engines.js';
import { idsOf } from '../support/index.js';
import { numen } from '../support/processes.js';
import { workspace } from './workspace.js';

const SHOP = 'ID,Title,Price\n007,Brass lamp,12.50\n008,Oak table,99\n009,Paper lamp,4\n';

it('indexes a CSV file, and searches, filters and checks it', () => {
  const { run, json } = workspace({ 'shop.csv': SHOP });
  expect(json('index', 'shop.csv', '--fields', 'title:2', '--filterable', 'price:number')).toMatchObject({ added: 3 });
  expect(json('index', 'shop.csv')).toMatchObject({ added: 0, replaced: 3, size: 3 });
  expect(json('search', 'lamps', '--where', '{"price":{"gt":5}}').hits).toMatchObject([
    { id: '007', document: { title: 'Brass lamp', price: 12.5 } },
  ]);
  expect(run(['search', 'tabel']).stdout).toMatch(/^1\. 008 .*\n {3}title: Oak \[table\]\n1 of 1 hits/);
  expect([json('check').ok, json('info').index.size]).toEqual([true, 3]);
});

it('boosts hits, limits near matches, and tells of corrections', () => {
  const { run, json } = workspace({ 'shop.csv': SHOP });
  run(['index', 'shop.csv', '--fields', 'title', '--filterable', 'price:number']);
  expect(idsOf(json('search', '', '--boost', 'Price'))).toEqual(['008', '007', '009']);
  expect(idsOf(json('search', 'lamp', '--boost', 'price:-2'))).toEqual(['009', '007']);
  expect(run(['search', 'lamp', '--boost', 'price:much']).status).toBe(2);
  expect(idsOf(json('search', 'tabel lamps', '--tolerate', 'forms'))).toEqual(['007', '009']);
  expect(idsOf(json('search', 'tabel lamps', '--tolerate', 'none'))).toEqual([]);
  expect(run(['search', 'tabel', '--corrections']).stdout).toMatch(/^Searched for table in place of tabel\.\n1\. 008/);
});

it('reads folders, gzip, Markdown and stdin, and numbers rows that have no id', () => {
  const { cwd, run, json } = workspace({
    'notes/a.md': '# Kettles\n\nDescale monthly.',
    'notes/deep/b.jsonl.gz': gzipSync('{"text":"one"}\n{"text":"two"}\n'),
    'notes/photo.png': '\x89PNG',
  });
  run(['index', 'notes', '-'], '[{"id":5,"text":"piped"}]');
  expect(idsOf(json('search', ''))).toEqual(['notes/a.md', 'notes/deep/b.jsonl.gz:1', 'notes/deep/b.jsonl.gz:2', 5]);
  writeFileSync(join(cwd, 'notes/deep/b.jsonl.gz'), gzipSync('{"text":"only"}'));
  expect(json('index', 'notes')).toMatchObject({ added: 0, replaced: 2, removed: 1, size: 3 });
});

it('keeps earlier rows from stdin, and refuses to replace an index with nothing', () => {
  const { run, json } = workspace({ 'empty.csv': '', 'a.md': '---\n# note\ntitle: "Front"\n---\n# Body' });
  for (const input of ['{"Unit Name":"a"}\n{"Unit Name":"b"}', '{"Unit Name":"c"}', '{"Unit Name":"c"}'])
    run(['index', '-'], input);
  expect(run(['index', 'empty.csv', '--replace']).stderr).toMatch(/would empty the index/);
  expect(json('search', 'a b c', '--fields', 'unit_name').hits).toHaveLength(3);
  run(['index', 'a.md']);
  expect(json('search', 'body').hits[0].document).toEqual({ id: 'a.md', title: 'Front', text: '# Body' });
});

it('names the file and line of a bad row, and commits nothing', () => {
  const { cwd, run, json } = workspace({ 'good.csv': SHOP, 'bad.jsonl': '{"id":1}\n\n{"id":2.5}\n' });
  expect(run(['index', 'bad.jsonl']).status).toBe(1);
  expect(existsSync(join(cwd, 'idx'))).toBe(false);
  run(['index', 'good.csv']);
  expect(run(['index', 'bad.jsonl', '--replace']).stderr).toMatch(/^numen: bad\.jsonl:3: this row has 2\.5 [^\n]*\n$/);
  expect(json('info').index.size).toBe(3);
});

it('keeps control characters from the terminal', () => {
  const { run } = workspace({ 'a.json': JSON.stringify({ id: '\x1b]0;x\x07', 'k\x9b': 'red \x1b[2J \u202e alert' }) });
  run(['index', 'a.json']);
  for (const args of [['search', 'alert', '--explain'], ['search', 'alert', '--json'], ['info']]) {
    const { stdout } = run(args);
    expect(stdout).toMatch(/k(�|\\u009b)/);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

it('exits with 2 for wrong usage and 1 for a failure, with one line', () => {
  const { cwd, run } = workspace({ 'shop.csv': SHOP });
  const expectExit = (args, status, message) => {
    const result = run(args);
    expect([result.status, result.stdout, result.stderr.split('\n').length]).toEqual([status, '', 2]);
    expect(result.stderr).toMatch(message);
  };
  expectExit(['search', 'a'], 1, /no index at/);
  expectExit(['index', 'absent.csv'], 1, /absent\.csv/);
  expectExit(['index', 'shop.csv', '--fields', 'titel'], 2, /titel.*Title/);
  run(['index', 'shop.csv']);
  expectExit(['search', 'a', '--limit', 'ten'], 2, /--limit/);
  expectExit(['search', 'a', '--where', '{"price":1}'], 2, /not a filterable field/);
  const segment = join(
    cwd,
    'idx',
    readdirSync(join(cwd, 'idx')).find((name) => name.endsWith('.segment')),
  );
  writeFileSync(segment, readFileSync(segment).reverse());
  expectExit(['check'], 1, segment);
});

it('benchmarks each engine and kernel, and names the machine', () => {
  const report = JSON.parse(numen(['bench', '--documents', '50', '--runs', '1', '--json']).stdout);
  expect(report).toMatchObject({
    node: process.version,
    corpus: { name: 'built-in corpus, version 1', documents: 50 },
  });
  expect(Object.keys(report)).toEqual(expect.arrayContaining(['cpu', 'cores', 'version']));
  expect(report.results.map(({ engine, kernel }) => (engine === 'native' ? kernel : engine)).sort()).toEqual(
    VARIANTS.toSorted(),
  );
  for (const { documentsPerSecond, smallWritesPerSecond, commitsPerSecond } of [...report.results, report.paper])
    for (const { median } of [documentsPerSecond, smallWritesPerSecond, commitsPerSecond])
      expect(median).toBeGreaterThan(0);
  expect(report).toMatchObject({ profile: 'text', store: true, paper: { kernel: report.results[0].kernel } });
});

it.each([
  ['--store', 'documents stored and returned'],
  ['--no-store', 'nothing stored'],
])('benchmarks with %s, and only the profile that is named', (flag, method) => {
  const { stdout } = numen([
    'bench',
    ...`--documents 20 --runs 1 --engine fallback --profile paper ${flag}`.split(' '),
  ]);
  expect(stdout).toContain(method);
  expect(stdout).toMatch(/\n\nprofile paper .*\nfallback +\d.*\n$/);
});
