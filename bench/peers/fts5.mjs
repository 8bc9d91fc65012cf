import { join } from 'node:path';
import Database from 'better-sqlite3';
import { contentWords } from './stop-words.mjs';

/** Without stop words, whose long lists would slow FTS5 most. */
const joinWords = (query, language, operator) =>
  contentWords(query, language)
    .map((word) => `"${word}"`)
    .join(operator) || '""';

const anyWord = (query, language) => joinWords(query, language, ' OR ');

const EXPRESSIONS = {
  any: anyWord,
  all: (query, language) => joinWords(query, language, ' AND '),
  phrase: (query) => `"${query.replaceAll('"', ' ')}"`,
};

/** With a large cache and a large buffer of pending terms. It is contentless unless `store` is set. */
export function createTable(path, tokenizer, store = false, pageSize = 16384) {
  const database = new Database(path);
  database.exec(`PRAGMA cache_size = -256000; PRAGMA page_size = ${pageSize};
    CREATE VIRTUAL TABLE texts USING fts5(text, ${store ? '' : "content='',"} tokenize='${tokenizer}');
    INSERT INTO texts(texts, rank) VALUES('hashsize', 67108864)`);
  return database;
}

export function build(documents, folder, { variant, store }) {
  const database = createTable(join(folder, 'index.db'), variant, store);
  const insert = database.prepare('INSERT INTO texts(rowid, text) VALUES(?, ?)');
  database.transaction(() => {
    for (const { id, text } of documents) insert.run(id, text);
  })();
  database.close();
}

export function open(folder, { language, store }) {
  const database = new Database(join(folder, 'index.db'), { readonly: true });
  database.exec('PRAGMA cache_size = -256000; PRAGMA mmap_size = 2000000000');
  const best = 'SELECT rowid AS id, bm25(texts) AS score FROM texts WHERE texts MATCH ? ORDER BY score LIMIT 10';
  // The text is read for the ten best alone, and not for each row that is sorted.
  const withText = `SELECT best.id, c0 AS text FROM (${best}) best CROSS JOIN texts_content USING (id) ORDER BY score`;
  const select = database.prepare(store ? withText : best);
  return { search: (query, match) => select.all(EXPRESSIONS[match](query, language)), close: () => database.close() };
}
