import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { splitMarkdown } from '../../src/documents/index.js';
import { openIndex } from '../../src/index.js';
import { readSections } from '../../src/input/sections.js';
import { expectFailure } from '../support/index.js';
import { documentsIn, importFile, workspace } from './workspace.js';

const textsOf = (markdown) => splitMarkdown(markdown).map(({ headings, text }) => [...headings, text].join(': '));

it.each([
  '---\n\ndraft: true\n---\n',
  '---\n"title": A\ndraft: true\n---\n',
  "---\n'draft': 'true'\n---\n",
  '---\nÜberschrift: A\nDraft: yes\n---\n',
  '---\n标题: A\ndraft: true\n...\n',
  '\ufeff---\r\n\r\ndraft: true\r\n---\r\n',
  '\n--- \t\n  title: A\n  draft: true\n---\t\n',
  '---\ntitle: Kilns: a guide\ndraft: true # for now\n---\n',
  '---\nbase: &base { draft: true }\n<<: *base\n---\n',
  '--- # keys\n{ "draft": true }\n---\n',
  '---toml\ndraft = true\n---\n',
  '+++\n\ndraft = true\n+++\n',
  '{\n  "draft": true\n}\n',
  '---\nnoindex: true\n---\n',
  '---\nunlisted: true\n---\n',
  '---\npublished: false\n---\n',
  '---\nrobots: [nofollow, noindex]\n---\n',
])('sees the draft in %j', async (front) => {
  expect(textsOf(`${front}Body`)).toEqual(['Body']);
  for (const name of ['a.md', 'a.html'])
    expect(readSections(`${front}Body`, name)).toMatchObject({
      isDraft: true,
      sections: [{ blocks: [{ text: 'Body' }] }],
    });
  expect((await importFile('a.md', `${front}Body`)).documents).toEqual([]);
  expect((await importFile('a.md', `${front}Body`, { drafts: true })).documents).toMatchObject([{ text: 'Body' }]);
});

it.each([
  '---\n---\n',
  '---\n\n---\n',
  '---\r"année": 2024\r---\r',
  '---\ndraft: false\nnoindex: no\nunlisted:\npublished: 2024-01-01\nrobots: "max-image-preview: none"\n---\n',
  '---\nabout: |\n  draft: true\n  ---\n---\n',
])('takes the page under %j', async (front) => {
  expect(textsOf(`${front}Body`)).toEqual(['Body']);
  expect((await importFile('a.md', `${front}Body`)).documents).toEqual([{ id: 'a.md', title: 'a', text: 'Body' }]);
});

it.each([
  ['---\ntitle: A\ndraft: true\nstray words\n---\nBody', 4],
  ['\n---\ndraft: false\ndraft: true\n---\nBody', 3],
  ['---\ndraft:true\n---\nBody', 2],
  ['---\ntitle: A\ndraft: true\n\n# Body', 1],
  ['+++\na = 1\ndraft: true\n+++\nBody', 3],
])('stops at the front matter of %j', (content, line) =>
  expectFailure(() => importFile('a.md', content), 'INVALID_DOCUMENT', new RegExp(`a\\.md:${line}: the front matter`)),
);

it('keeps a number as it is written, where it would come back otherwise', () => {
  const { title, fields } = readSections('---\ntitle: 1.10\nzip: 01234\nyear: 1984\nn: 9007199254740993\n---', 'a.md');
  expect([title, fields]).toEqual(['1.10', { title: '1.10', zip: '01234', year: 1984, n: '9007199254740993' }]);
});

it.each([
  ['<meta name="robots" content="noindex">', true],
  ["<META CONTENT='follow,NOINDEX' NAME=ROBOTS />", true],
  ['<meta name="robots" content="none">', true],
  ['<meta name="robots" content="index, nofollow">', false],
  ['<!-- <meta name="robots" content="noindex"> --><code>&lt;meta name="robots" content="noindex"></code>', false],
])('reads the robots tag of %s', (head, isDraft) => {
  expect(readSections(`${head}<p>Body`, 'a.html').isDraft).toBe(isDraft);
});

const GUIDE = `---
description: Firing
Tags: [kiln]
reviewer_notes: embargoed
author: { name: Ada, phone: unlisted-number }
year: "1984"
---
Guide`;

it('publishes no draft, no ignored or deleted file, and no key that a flag does not name', async () => {
  const { cwd, json } = workspace({
    'docs/guide.md': GUIDE,
    'docs/merger.md': '---\ndraft: true\n---\nMerger',
    'docs/layoffs.html': '<meta name="robots" content="noindex"><p>Layoffs',
    ...{ 'docs/recall.md': 'Recall', 'docs/creds.txt': 'Creds', 'docs/lawsuit.md': 'Lawsuit', 'docs/blank.md': '' },
  });
  expect(json('index', 'docs', '--passages', '--drafts', '--filterable', 'author.name')).toMatchObject({ size: 6 });
  expect(json('index', 'docs', '--drafts')).toMatchObject({ unchanged: 6, replaced: 0 });
  writeFileSync(join(cwd, 'docs/recall.md'), '---\ndraft: true\n---\nRecall');
  writeFileSync(join(cwd, 'docs/.gitignore'), 'creds.txt\nblank.md');
  rmSync(join(cwd, 'docs/lawsuit.md'));
  expect(json('index', 'docs')).toMatchObject({ removed: 5, unchanged: 1, ignored: 2, drafts: 3 });
  const [{ id, file, anchor, title, heading, headings, text, line, endLine, pageNames, ...keys }] =
    await documentsIn(cwd);
  expect(keys).toEqual({ description: 'Firing', tags: ['kiln'], author: { name: 'Ada' } });
  json('export', '--to', 'site.numen');
  const exported = readFileSync(join(cwd, 'site.numen'), 'latin1');
  expect(exported).toMatch(/guide/);
  expect(exported).not.toMatch(/embargoed|merger|layoffs|recall|creds|lawsuit|blank/i);
});

it('reads from the files a key that alter names, and drops one that it no longer does', async () => {
  const { cwd, json, run } = workspace({ 'docs/guide.md': GUIDE });
  json('index', 'docs', '--passages', '--filterable', 'reviewer_notes');
  expect(json('alter', '--filterable', 'year:number').options.filterable).toEqual({ year: 'number', file: 'keyword' });
  const [passage] = await documentsIn(cwd);
  expect([passage.year, passage.reviewer_notes, passage.tags]).toEqual([1984, undefined, ['kiln']]);
  rmSync(join(cwd, 'docs/guide.md'));
  expect(run(['alter', '--filterable', 'year:number,author.name']).stderr).toMatch(
    /not store "author\.name".*guide\.md/,
  );
});

it('makes again the unchanged passages of an index that earlier rules made', async () => {
  const files = { 'docs/guide.md': GUIDE, 'docs/merger.md': '---\ndraft: true\n---\nMerger' };
  const { cwd, json } = workspace(files);
  const index = await openIndex(join(cwd, 'idx'), { fields: ['text'], filterable: { file: 'keyword' } });
  await index.add(Object.keys(files).map((file) => ({ id: `${file}#`, file, text: 'Old', reviewer_notes: 'x' })));
  const hashOf = (text) => createHash('sha256').update(text).digest('base64url').slice(0, 22);
  const hashes = Object.fromEntries(Object.entries(files).map(([file, text]) => [file, hashOf(text)]));
  await index.commit({ metadata: { numenCommand: { passages: { maxLength: 1000, files: hashes } } } });
  await index.close();
  expect(json('index', 'docs')).toMatchObject({ unchanged: 0, replaced: 1, removed: 1 });
  expect((await documentsIn(cwd)).map(({ text, reviewer_notes }) => [text, reviewer_notes])).toEqual([
    ['Guide', undefined],
  ]);
  expect(readFileSync(join(cwd, 'idx/manifest.numen'), 'utf8')).not.toMatch(/merger/);
});
