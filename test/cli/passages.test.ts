import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { idsOf } from '../support/index.js';
import { workspace } from './workspace.js';

const FILES = {
  'docs/api.md':
    '---\ntitle: API\ntags: [net, http]\nyear: "2024"\n---\n# Client\n\nSet `retry`, and retry again.\n\n## `retry`\n\nHow [often](https://example.com) to try.\n',
  'docs/old.html': '<title>Old</title><h1 id="top">Gone soon</h1><p>Obsolete</p>',
  'docs/notes.txt': 'Plain notes\n',
  'docs/package.json': '{}',
  'more/extra.md': '+++\nyear = 1999\n+++\nExtra words\n',
};

it('indexes sections, then touches only what has changed, and forgets what is gone', () => {
  const { cwd, json, run } = workspace(FILES);
  expect(json('index', 'docs', '--passages', '--filterable', 'tags,year:number')).toMatchObject({ added: 4, files: 3 });
  expect(json('search', 'retry', '--where', '{"tags":"net","year":2024}').hits[0].document).toEqual({
    id: 'docs/api.md#retry',
    file: 'docs/api.md',
    anchor: 'retry',
    title: 'API',
    heading: 'retry',
    headings: ['Client', 'retry'],
    names: ['retry'],
    line: 12,
    endLine: 12,
    text: 'How often to try.',
    tags: ['net', 'http'],
    year: 2024,
  });
  expect(json('index', 'more')).toMatchObject({ added: 1, size: 5 });

  writeFileSync(join(cwd, 'docs/api.md'), '# Client\n\nShorter now.\n');
  writeFileSync(join(cwd, 'docs/notes.txt'), 'Plain notes\r\n');
  rmSync(join(cwd, 'docs/old.html'));
  expect(json('index', 'docs')).toMatchObject({ added: 0, replaced: 1, removed: 2, unchanged: 1 });
  expect(idsOf(json('search', ''))).toEqual(['docs/notes.txt#', 'more/extra.md#', 'docs/api.md#client']);

  writeFileSync(join(cwd, 'docs/api.md'), '---\nyear: soon\n---\nChanged');
  rmSync(join(cwd, 'docs/notes.txt'));
  expect(run(['index', 'docs']).stderr).toMatch(/api\.md: "soon" in the column "year"/);
  rmSync(join(cwd, 'docs/api.md'));
  expect(json('index', 'docs')).toMatchObject({ removed: 2, size: 1 });
});

it('says what has no passages, and that a mode needs an embedder', () => {
  const { run, json } = workspace(FILES);
  expect(run(['index', 'docs/package.json', '--passages']).stderr).toMatch(
    /package\.json: only files that end in \.md/,
  );
  json('index', 'more', '--passages');
  expect(run(['search', 'extra', '--mode', 'hybrid']).stderr).toMatch(
    /needs vectors: .* create the index with an embedder/,
  );
});

it('keeps a file that is only unlisted, does without its notes, and replaces all else when told to', async () => {
  const { cwd, json } = workspace({ 'docs/a.md': '# A\none\n# Z\ntwo', 'docs/b.rst': 'three', 'docs/c.md': 'four' });
  json('index', 'docs/b.rst', '--format', 'markdown', '--passages');
  expect(json('index', '.')).toMatchObject({ added: 3, removed: 0 });
  const index = await openIndex(join(cwd, 'idx'));
  await index.add({ id: 'own', text: 'five' });
  await index.commit({ metadata: { version: 2 } });
  await index.close();
  writeFileSync(join(cwd, 'docs/a.md'), '# A\none');
  rmSync(join(cwd, 'docs/c.md'));
  expect(json('index', 'docs', '--passages')).toMatchObject({ removed: 2, size: 3 });
  expect(json('index', 'docs', '--replace')).toMatchObject({ removed: 2, unchanged: 1, size: 1 });
});
