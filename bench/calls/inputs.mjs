// What the rows work on: the texts of a corpus, as plain documents, as a shop's records and as files.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importBuild } from '../peers/numen.mjs';
import { readWorkload } from '../timing.mjs';

/** `most` cuts the corpus short. `systems` limits the input to those. */
export const INPUTS = {
  small: { title: 'Small', workload: 'gcide', most: 2000, systems: ['numen', 'fallback'] },
  large: { title: 'GCIDE', workload: 'gcide' },
  other: { title: 'WordNet', workload: 'wordnet', systems: ['numen', 'two-cores', 'release', 'fts5'] },
};

export const RECORD_OPTIONS = {
  fields: ['title', 'text'],
  filterable: { price: 'number', date: 'date', brand: 'keyword', category: 'keyword' },
};

/** The title is the first three words. There are 500 brands and 38 categories. */
const recordOf = ({ id, text }) => ({
  id,
  title: text.split(' ', 3).join(' '),
  text,
  price: ((id * 7919) % 100_000) / 100,
  date: Date.UTC(2020, 0, 1) + id * 60_000,
  brand: `brand${(id * 31) % 500}`,
  category: `category${(id * 7) % 38}`,
});

const FILES = {
  jsonl: (documents) => documents.map((document) => `${JSON.stringify(document)}\n`).join(''),
  json: (documents) => JSON.stringify(documents, undefined, 1),
  csv: (documents) =>
    `id,text\r\n${documents.map(({ id, text }) => `${id},"${text.replaceAll('"', '""')}"\r\n`).join('')}`,
};

/** Each folder belongs to one system and one input. What is slow to make is kept there between rows. */
export class Input {
  /** `checkout` is the build to measure, and `release` one of the release, if there is one. */
  static async read({ source, folder, checkout, release, engine }) {
    const importEntry = (entry) => importBuild(checkout, entry);
    const library = await importEntry('index');
    return Object.assign(new Input(), await readWorkload(source), {
      folder,
      checkout,
      release,
      engine,
      importEntry,
      library,
    });
  }

  get records() {
    // Through JSON, so that their strings are flat, as those from a file or a database are.
    this.parsedRecords ??= JSON.parse(JSON.stringify(this.documents.map(recordOf)));
    return this.parsedRecords;
  }

  /** A path with nothing at it. */
  fresh(name = 'fresh') {
    rmSync(join(this.folder, name), { recursive: true, force: true });
    mkdirSync(this.folder, { recursive: true });
    return join(this.folder, name);
  }

  open(path, options) {
    return this.library.openIndex(path, { engine: this.engine, ...options });
  }

  /** The folder of an index of the records. */
  async shop(name = 'shop', { openIndex } = this.library) {
    const path = join(this.folder, name);
    if (existsSync(path)) return path;
    const index = await openIndex(path, RECORD_OPTIONS);
    await index.add(this.records);
    await index.close();
    return path;
  }

  async oldShop() {
    return this.shop('old-shop', await importBuild(this.release));
  }

  async shopCopy(shop = undefined) {
    const path = this.fresh();
    cpSync(shop ?? (await this.shop()), path, { recursive: true });
    return path;
  }

  file(format) {
    const path = join(this.folder, `corpus.${format}`);
    mkdirSync(this.folder, { recursive: true });
    if (!existsSync(path)) writeFileSync(path, FILES[format](this.documents));
    return path;
  }
}
