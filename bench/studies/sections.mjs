// How often a search for an option's name finds the section that defines it, in folders of Markdown given as arguments.
// A name is a heading that is one piece of code, such as `retry` or `server.port`, and that no other heading repeats.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openIndex, snippet } from '../../dist/index.js';

const COMMAND = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));
const NAME_HEADING = /^#{2,6} +`([\w.-]+)`(?: \(.*\))? *$/gm;
const MARKUP = /```|\]\(|<\/?(?:a|div|span|img|script)\b|\*\*/;

for (const folder of process.argv.slice(2)) {
  const scratch = mkdtempSync(join(tmpdir(), 'numen-sections-'));
  execFileSync(process.execPath, [COMMAND, 'index', folder, '--passages', '--index', join(scratch, 'index')]);
  const index = await openIndex(join(scratch, 'index'));
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.md'));
  const headings = files.flatMap((file) =>
    Array.from(readFileSync(join(folder, file), 'utf8').matchAll(NAME_HEADING), ([, name]) => ({ file, name })),
  );
  const names = headings.filter(({ name }) => headings.filter((other) => other.name === name).length === 1);
  const counts = {
    names: names.length,
    'first hit': 0,
    'in the first three': 0,
    'with its anchor': 0,
    'snippets with markup': 0,
  };
  for (const { file, name } of names) {
    const { hits } = await index.search(name, { limit: 3, highlight: true });
    const rank = hits.findIndex(
      ({ document }) => document.file.endsWith(file) && document.heading.split(' ')[0] === name,
    );
    if (rank < 0) continue;
    counts['first hit'] += rank === 0;
    counts['in the first three']++;
    counts['with its anchor'] += hits[rank].document.anchor.startsWith(name.toLowerCase().replaceAll('.', ''));
    counts['snippets with markup'] += MARKUP.test(
      snippet(hits[rank], 'text', { escape: String, before: '', after: '' }),
    );
  }
  console.log(folder, `${index.size} passages`, counts);
  await index.close();
  rmSync(scratch, { recursive: true });
}
