import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { numen } from '../support/processes.js';
import { topicDocuments } from '../support/topics.js';
import { workspace } from './workspace.js';

const DOCUMENTS = topicDocuments().map((document, id) => ({ ...document, id }));
const lines = (rows) => rows.map((row) => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

it('learns with a table of pairs, and then searches by meaning', () => {
  const { run, json } = workspace({
    'all.jsonl': lines(DOCUMENTS),
    'clicks.csv': 'Query,ID\nkitten,21\n',
    'stale.csv': 'query,id\nkitten,21\nkettle,99\n',
  });
  run(['index', 'all.jsonl', '--fields', 'text']);
  expect(run(['learn', '--pairs', 'stale.csv'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/stale.csv.*3: no document has the id 99/),
  });
  expect(json('learn', '--pairs', 'clicks.csv', '--dimension', '16')).toMatchObject({ texts: 60, words: 24, size: 60 });
  const { hits } = json('search', 'kitten', '--mode', 'semantic', '--limit', '20');
  expect(hits.map(({ document }) => document.topic)).toEqual(Array(20).fill('cats'));
});

it("gives Success@5 on LoTTE's layout, with and without learning", () => {
  const lacking = DOCUMENTS.filter(({ topic, text }) => topic === 'cats' && !text.includes('kitten')).map(
    ({ id }) => id,
  );
  const { cwd } = workspace({
    'lotte/collection.tsv': lines(DOCUMENTS.map(({ id, text }) => `${id}\t"${text}`)),
    'lotte/questions.search.tsv': '0\tengine\n1\tkettle\n',
    'lotte/qas.search.jsonl': lines([
      { qid: 0, answer_pids: [...Array(20).keys()] },
      { qid: 1, answer_pids: lacking },
    ]),
    'lotte/questions.forum.tsv': '5\tpurring\n',
    'lotte/qas.forum.jsonl': lines([{ qid: 5, answer_pids: lacking }]),
  });
  const run = (args) => numen(args, { cwd });
  const successOf = (...flags) =>
    JSON.parse(run(['eval', 'lotte', '--json', ...flags]).stdout).results.map(({ success5 }) => success5);
  expect([successOf(), successOf('--split', 'forum', '--learn', '--mode', 'hybrid')]).toEqual([[0.5], [1]]);
  expect(run(['eval', 'lotte']).stdout).toMatch(/Success@5.*\n.* 50\.00 /);
  writeFileSync(join(cwd, 'lotte/collection.tsv'), '0.0\tengine\n');
  expect(run(['eval', 'lotte']).stderr).toContain('none of its documents is judged. Its first id is "0.0"');
});
