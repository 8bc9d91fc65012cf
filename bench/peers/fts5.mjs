import { join } from 'node:path';
import Database from 'better-sqlite3';
import { contentWords } from './stop-words.mjs';

/** Any of the words, without stop words, whose long lists would slow FTS5 most. */
export const anyWord = (query, language) =>
  contentWords(query, language)
    .map((word) => `"${word}"`)
    .join(' OR ') || '""';

/** Contentless, in one transaction, with a large cache and a large buffer of pending terms. */
export function createTable(path, tokenizer) {
  const database = new Database(path);
  database.exec(`PRAGMA cache_size = -256000; PRAGMA page_size = 16384;
    CREATE VIRTUAL TABLE texts USING fts5(text, content='', tokenize='${tokenizer}');
    INSERT INTO texts(texts, rank) VALUES('hashsize', 67108864)`);
  return database;
}

export function build(documents, folder, { variant, language }) {
  const path = join(folder, 'index.db');
  const handleOf = (database) => {
    const select = database
      .prepare('SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts) LIMIT 10')
      .pluck();
    return {
      search: (query) => select.all(anyWord(query, language)),
      close: () => database.close(),
      reopen: () => handleOf(new Database(path, { readonly: true })),
    };
  };
  const database = createTable(path, variant);
  const insert = database.prepare('INSERT INTO texts(rowid, text) VALUES(?, ?)');
  database.transaction(() => {
    for (const { id, text } of documents) insert.run(id, text);
  })();
  return handleOf(database);
}
