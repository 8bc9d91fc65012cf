import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { openIndex } from '../../src/index.js';
import { idsOf } from '../support/index.js';
import { ROOT } from '../support/processes.js';
import { documentsIn, workspace } from './workspace.js';

const GUIDE = `# Guide\n\nAbout kilns.\n\n## Firing\n\n${'Raise the heat slowly. '.repeat(60)}\n\nThen wait.\n`;
const filesIn = async (cwd) => [...new Set((await documentsIn(cwd)).map(({ file }) => file))];

/** The least that a reader takes for a PDF, with a line of text on each page. */
function pdfOf(lines) {
  const pages = lines.flatMap((line, at) => [
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 99]/Contents ${5 + 2 * at} 0 R/Resources<</Font<</F 3 0 R>>>>>>`,
    `<</Length ${line.length + 28}>>stream\nBT /F 12 Tf 10 50 Td (${line}) Tj ET\nendstream`,
  ]);
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${lines.length}/Kids[${lines.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages,
  ];
  return `%PDF-1.4\n${objects.map((body, at) => `${at + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer<</Root 1 0 R>>\n%%EOF`;
}

it('counts what it skips, goes on past what it cannot read, and remembers the globs', async () => {
  const { cwd, run, json } = workspace({
    ...{ 'docs/guide.md': GUIDE, 'docs/old/a.md': 'Old', 'docs/notes.rst': 'Notes', 'docs/.hidden.md': 'Hidden' },
    ...{ 'docs/a.ts': '', 'docs/b.ts': '', 'docs/broken.pdf': 'no PDF', 'docs/front.md': '---\na: [\n---\n' },
  });
  symlinkSync('nowhere', join(cwd, 'docs/link.md'));
  const { stdout, stderr, status } = run(['index', 'docs', '--passages', '--exclude', 'old']);
  expect(status).toBe(0);
  expect(stdout).toContain(
    'Skipped 3 of other types (2 .ts, 1 .rst); 1 hidden, or node_modules; 1 by --include or --exclude; 3 that could not be read.',
  );
  expect(stderr).toMatch(/link\.md is a link to nothing.*broken\.pdf: this PDF cannot be read.*front\.md/s);
  expect(stderr).not.toMatch(/encoding/);
  expect(json('index', 'docs')).toMatchObject({ added: 0, skipped: { excluded: 1 } });
  json('index', 'docs', '--include', '*.{rst,md}');
  expect(await filesIn(cwd)).toEqual(['docs/guide.md', 'docs/notes.rst']);

  writeFileSync(join(cwd, 'docs/guide.md'), '---\nhalf: [written\n---\n');
  rmSync(join(cwd, 'docs/notes.rst'));
  expect(json('index', 'docs/notes.rst')).toMatchObject({ removed: 1 });
  expect(run(['index', 'docs/notes.rst']).stderr).toMatch(/no such file, and the index has none of that name/);
  json('index', 'docs');
  expect(await filesIn(cwd)).toEqual(['docs/guide.md']);
});

it('gives the line or the page of a hit, and reads a whole section back', () => {
  const { json, run } = workspace({
    'docs/guide.md': GUIDE,
    'docs/c.md': '# Config\n## Port\n80\n# Other\nNo',
    'docs/m.pdf': pdfOf(['Cover', 'Cobalt turns blue']),
  });
  json('index', 'docs', '--passages');
  expect(json('search', 'cobalt').hits[0].document).toMatchObject({ id: 'docs/m.pdf#page=2', page: 2 });
  expect(run(['search', 'kilns']).stdout).toContain('docs/guide.md:3');
  expect(idsOf(json('search', 'firing'))).toEqual(['', ' 2', ' 3'].map((part) => `docs/guide.md#firing${part}`));
  const section = json('get', 'docs/guide.md#firing');
  expect(section).toMatchObject({ line: 7, endLine: 9, headings: ['Guide', 'Firing'] });
  expect(section.text.match(/slowly|wait/g)).toHaveLength(61);
  expect(run(['get', 'docs/guide.md']).stdout).toMatch(/About kilns\.\n\n## Firing\n\nRaise/);
  expect(json('get', 'docs/c.md#config').text).toBe('## Port\n\n80');
  expect(run(['get', 'docs/guide.md#none']).stderr).toMatch(/no document with the id/);
});

it("brings release 0.2's index of passages up to date", async () => {
  const { cwd, json } = workspace({ 'docs/a.html': '<h1>A</h1><dl><dt id="os.join">os.join()<dd>Joins</dl>' });
  const fields = { heading: 4, headings: 1, text: 1, title: 1 };
  const old = await openIndex(join(cwd, 'idx'), { fields, filterable: { file: 'keyword' } });
  await old.add({ id: 'docs/a.html#', file: 'docs/a.html', anchor: '', heading: 'A', text: 'os.join() Joins' });
  await old.close();
  json('index', 'docs', '--passages');
  expect(idsOf(json('search', 'os.join'))).toEqual(['docs/a.html#os.join']);
  expect(json('info').index.options.fields).toHaveProperty('names');
});

it("serves the SDK's client while a watched file is edited, and reads no path", async () => {
  const { cwd } = workspace({ 'docs/guide.md': GUIDE, 'private.md': 'Not indexed' });
  const rival = await openIndex(join(cwd, 'idx'), { filterable: { file: 'keyword' } });
  await rival.commit({ metadata: { numenCommand: { passages: { maxLength: 1000, files: {} } } } });
  const client = new Client({ name: 'test', version: '1' });
  const args = [`${ROOT}dist/cli.cjs`, 'mcp', '--index', 'idx', '--watch', 'docs'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
  onTestFinished(() => client.close());
  await rival.close();
  const call = async (name, given) => {
    const { content, isError } = await client.callTool({ name, arguments: given });
    return isError ? content[0].text : JSON.parse(content[0].text);
  };
  const expectIds = (query, ids) =>
    expect.poll(async () => idsOf(await call('search', { query })), { timeout: 30_000 }).toEqual(ids);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['search', 'get']);
  const { hits } = await call('search', { query: 'slowley' });
  expect(hits).toMatchObject([{ id: 'docs/guide.md#firing', line: 7, snippet: expect.stringContaining('slowly') }]);
  expect((await call('get', { id: hits[0].id })).text).toMatch(/Then wait\.$/);
  for (const id of ['private.md', join(cwd, 'private.md'), 'docs/../private.md'])
    expect(await call('get', { id })).toMatch(/^There is no document/);
  expect(await call('search', { query: 7 })).toMatch(/query must be a string/);

  writeFileSync(join(cwd, 'docs/guide.md'), '# Cooling\n\nOpen the door a crack.');
  await expectIds('door slowly', ['docs/guide.md#cooling']);
  rmSync(join(cwd, 'docs/guide.md'));
  await expectIds('door', []);
});
