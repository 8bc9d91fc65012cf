import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../meilisearch-server.mjs';

export { version } from '../meilisearch-server.mjs';

/** The default ranking rules, and then the same with `popularity:desc` as the last. */
export async function build(records) {
  const folder = mkdtempSync(join(tmpdir(), 'numen-meilisearch-'));
  const { call, change, stop } = await startServer(folder);
  await change('PATCH', '/settings', { searchableAttributes: ['name', 'text'] });
  await change('POST', '/documents?primaryKey=id', records);
  const defaultRules = await call('GET', '/settings/ranking-rules');

  let rulesInForce = defaultRules;
  const searchWith = (rules) => async (q) => {
    if (rules !== rulesInForce) await change('PUT', '/settings/ranking-rules', rules);
    rulesInForce = rules;
    return (await call('POST', '/search', { q, limit: 1 })).hits[0]?.id;
  };
  async function close() {
    await stop();
    rmSync(folder, { recursive: true });
  }
  return { plain: searchWith(defaultRules), popularity: searchWith([...defaultRules, 'popularity:desc']), close };
}
