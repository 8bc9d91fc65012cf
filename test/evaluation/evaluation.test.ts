import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { evaluate, formatRun, loadDataset, scoreRun } from '../../src/evaluation/index.js';
import { expectFailure, temporaryFolder } from '../support/index.js';
import { numen } from '../support/processes.js';

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const hits = (...ids) => ids.map((id) => ({ id, score: 1 }));

function dataset(qrels = 'qrels/test.tsv', judgements = 'query-id\tcorpus-id\tscore\nq1\td1\t1\nq2\td2\t1\n') {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'qrels'));
  const corpus = [
    { _id: 'd1', title: 'Lamps', text: 'brass' },
    { _id: 'd2', text: 'oak tables' },
    { _id: 'd3', text: 'rug' },
  ];
  writeFileSync(join(folder, 'corpus.jsonl'), jsonLines(corpus));
  writeFileSync(
    join(folder, 'queries.jsonl'),
    jsonLines(['lamp', 'tabels', 'unjudged'].map((text, at) => ({ _id: `q${at + 1}`, text }))),
  );
  writeFileSync(join(folder, qrels), judgements);
  return folder;
}

it('computes each metric by its definition', () => {
  const judged = new Map(Object.entries({ a: 2, b: 1, c: 1, x: 0 }));
  const metrics = scoreRun(
    new Map([['q', hits('x', 'a', 'y', 'b')]]),
    new Map([
      ['q', judged],
      ['unanswered', judged],
    ]),
  );
  expect(metrics.recall).toEqual({ 2: 1 / 6, 10: 1 / 3, 100: 1 / 3 });
  expect([metrics.mrr, metrics.map]).toEqual([1 / 4, (1 / 2 + 2 / 4) / 3 / 2]);
  expect(metrics.ndcg10).toBeCloseTo((2 / Math.log2(3) + 1 / Math.log2(5)) / (2 + 1 / Math.log2(3) + 1 / 2) / 2, 12);
});

it('writes tied scores so that trec_eval keeps their order', () => {
  const rows = formatRun(new Map([['q 1', hits('a', 'b')]]))
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  expect(rows[0]).toEqual(['q%201', 'Q0', 'a', '1', '1', 'numen']);
  expect(Math.fround(Number(rows[1][4]))).toBeLessThan(1);
});

it('ranks a BEIR folder with NUMEN and with stemmed baselines', async () => {
  const loaded = await loadDataset(dataset());
  expect(loaded.queries).toHaveLength(2);
  expect((await evaluate(loaded)).metrics.mrr).toBe(1);
  for (const baseline of ['bm25', 'tfidf']) expect((await evaluate(loaded, { baseline })).metrics.mrr).toBe(0.5);
});

it("reads MTEB's judgements, and names a bad line", async () => {
  const { judgements } = await loadDataset(
    dataset('qrels.jsonl', jsonLines([{ 'query-id': 'q1', 'corpus-id': 'd1', score: 2 }])),
  );
  expect(judgements).toEqual(new Map([['q1', new Map([['d1', 2]])]]));
  await expectFailure(
    () => loadDataset(dataset('qrels.jsonl', '\n{"query-id":"q1"}')),
    'INVALID_DOCUMENT',
    /qrels\.jsonl:2/,
  );
});

it.each([
  ['qrels.txt', {}, 'q1 0 d1 2\nq1 0 d3 -1\n'],
  ['qrels/test.tsv', {}, 'q1\t0\td1\t2\r\nq1\t0\td3\t-1'],
  ['qrels/dev.txt', { split: 'dev' }, '# 2024\n q1  Q0  d1  2\n\nq1  Q0  d3  -1\n'],
  ['qrels/dev.tsv', { split: 'dev' }, 'query-id\tcorpus-id\tscore\nq1\td1\t2\nq1\td3\t-1\n'],
  ['qrels.robust', { qrels: 'qrels.robust' }, 'q1 0 d1 2\nq1 0 d3 -1\n'],
])('reads judgements from %s under %j', async (name, options, content) => {
  const { judgements } = await loadDataset(dataset(name, content), options);
  expect(judgements).toEqual(new Map([['q1', new Map(Object.entries({ d1: 2, d3: -1 }))]]));
});

it('refuses a missing split, a split beside a file, and a run file in place of qrels', async () => {
  await expectFailure(() => loadDataset(dataset(), { split: 'dev' }), 'IO_ERROR', /qrels\/dev\.tsv/);
  await expectFailure(() => loadDataset(dataset(), { split: 'dev', qrels: 'a' }), 'INVALID_OPTION', /not both/);
  const folder = dataset('qrels.txt', '\nq1 Q0 d1 1 0.5 numen\n');
  await expectFailure(() => loadDataset(folder), 'INVALID_DOCUMENT', /qrels\.txt:2: .*four fields/);
});

it('keeps apart ids that differ past the digits of a number', async () => {
  const [first, second] = ['1234567890123456788', '1234567890123456789'];
  const folder = dataset('qrels.jsonl', `{"query-id":${first},"corpus-id":${second},"score":1}`);
  writeFileSync(join(folder, 'corpus.jsonl'), `{"_id":${first},"text":"rug"}\n{"_id":${second},"text":"lamp"}`);
  writeFileSync(join(folder, 'queries.jsonl'), `{"_id":${first},"text":"lamp"}`);
  const loaded = await loadDataset(folder);
  expect(loaded.judgements).toEqual(new Map([[first, new Map([[second, 1]])]]));
  expect((await evaluate(loaded)).run.get(first)).toMatchObject([{ id: second }]);
});

it("drops the query's own id on request, and hints at that only where the text is the same too", async () => {
  const folder = dataset('qrels/dev.txt', 'a 0 b 1\n');
  const corpus = [
    { _id: 'a', title: 'Lamps', text: 'brass lamp shade' },
    { _id: 'b', text: 'brass door' },
  ];
  writeFileSync(join(folder, 'corpus.jsonl'), jsonLines(corpus));
  const measure = (text, ...flags) => {
    writeFileSync(join(folder, 'queries.jsonl'), jsonLines([{ _id: 'a', text }]));
    const { stdout, stderr } = numen(['eval', folder, '--split', 'dev', '--baseline', '--json', ...flags]);
    return [JSON.parse(stdout).results.map(({ mrr }) => mrr), stderr];
  };
  expect(measure('brass lamp')).toEqual([[0.5, 0.5], '']);
  expect(measure('brass lamp shade')).toEqual([[0.5, 0.5], expect.stringMatching(/1 of 1.*--ignore-identical-ids/)]);
  expect(measure('brass lamp shade', '--ignore-identical-ids')).toEqual([[1, 1], '']);
  const { run } = await evaluate(await loadDataset(folder, { split: 'dev' }), { depth: 1, ignoreIdenticalIds: true });
  expect(run.get('a')).toMatchObject([{ id: 'b' }]);
});

it('refuses an empty corpus, which would score zero', async () => {
  const folder = dataset();
  writeFileSync(join(folder, 'corpus.jsonl'), '');
  await expectFailure(() => loadDataset(folder), 'INVALID_DOCUMENT', /corpus\.jsonl.*no rows/);
});

it('sweeps dimensions and writes a run file from the command line', () => {
  const folder = dataset();
  const { results } = JSON.parse(
    numen(['eval', folder, '--profile', 'paper', '--dimension', '64,4096', '--baseline', '--json']).stdout,
  );
  expect(results.map(({ system }) => system)).toEqual(['paper 64', 'paper 4096', 'bm25']);
  expect(numen(['eval', folder, '--run', join(folder, 'run')]).stdout).toMatch(/text +100\.00/);
  expect(readFileSync(join(folder, 'run'), 'utf8')).toMatch(/^q1 Q0 d1 1 .*\nq2 Q0 d2 1 /);
});
