// Each layout as its first release wrote it: the definitions of both indexes, and the bulk requests that filled them.
import { readFileSync } from 'node:fs';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { client, temporaryName } from './backend.js';

export function layoutFixture(layout, name) {
  const text = readFileSync(new URL(`../compat/format-${layout}/opensearch.requests`, import.meta.url), 'utf8');
  return JSON.parse(text.replaceAll('frozen-index', name));
}

export async function replay(requests) {
  for (const { method, path, body } of requests)
    await client.transport.request({ method, path, [path.endsWith('_bulk') ? 'bulkBody' : 'body']: body });
}

/** An empty index with the fixture's definitions, and with other settings if they are given. */
export async function emptyLayout1(settings = {}) {
  const name = temporaryName();
  const definitions = layoutFixture(1, name).requests.filter(({ path }) => !path.endsWith('_bulk'));
  await replay(definitions.map((request) => ({ ...request, body: withSettings(JSON.parse(request.body), settings) })));
  return { name, index: await openOpenSearchIndex({ client, index: name }) };
}

function withSettings(definition, settings) {
  const { _meta } = definition.mappings;
  if (!_meta.numen) return definition;
  const metadata = JSON.parse(_meta.numen);
  _meta.numen = JSON.stringify({ ...metadata, settings: { ...metadata.settings, ...settings } });
  return definition;
}
