import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Importer } from '../../src/cli/importer.js';
import { openIndex } from '../../src/index.js';
import { collect, temporaryFolder } from '../support/index.js';
import { numen } from '../support/processes.js';

/** A folder with these files, and ways to run commands there on the index `idx`. */
export function workspace(files) {
  const cwd = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  const run = (args, input = '') => numen([...args, '--index', 'idx'], { cwd, input });
  return { cwd, run, json: (...args) => JSON.parse(run([...args, '--json']).stdout) };
}

/** The documents and warnings that `numen index` makes of one file. */
export async function importFile(name, content, flags = {}, filterable = {}) {
  const { cwd } = workspace({ [name]: content });
  const importer = new Importer({ index: join(cwd, 'idx'), ...flags }, { filterable });
  const documents = await collect(importer.documents([join(cwd, name)]));
  return { documents, warnings: importer.warnings.lines().join('\n').replaceAll(join(cwd, '/'), '') };
}

/** Those of the index `idx` in a workspace, in the order of their ids. */
export async function documentsIn(cwd) {
  await using index = await openIndex(join(cwd, 'idx'), { readOnly: true });
  return (await collect(index.documents())).sort((a, b) => (a.id < b.id ? -1 : 1));
}
