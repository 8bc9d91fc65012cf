// A search service: `node docs/example/server.mjs [products.jsonl]`, then open the address that it prints.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createIndex, NumenError, snippet } from 'numen-search';

const index = createIndex({ fields: { title: 2, description: 1 }, filterable: { category: 'keyword' } });
const lines = readFileSync(process.argv[2] ?? new URL('products.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
await index.add(lines.map((line) => JSON.parse(line)));
const page = readFileSync(new URL('index.html', import.meta.url));

async function search(parameters) {
  const query = parameters.get('q') ?? '';
  const categories = parameters.getAll('category');
  const { hits, total, facets } = await index.search(query, {
    prefix: true,
    syntax: true,
    match: 'all',
    where: categories.length > 0 ? { category: { in: categories } } : undefined,
    facets: { category: { excludeOwnFilter: true } },
    count: true,
    highlight: true,
  });
  // A snippet is escaped HTML. Everything else is plain text, and the page treats it so.
  const shown = hits.map((hit) => ({ titleHtml: snippet(hit, 'title'), descriptionHtml: snippet(hit, 'description') }));
  return { total, hits: shown, categories: facets.category };
}

const server = createServer(async (request, response) => {
  const send = (status, type, body) =>
    response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
  try {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/') send(200, 'text/html', page);
    else if (pathname === '/search') send(200, 'application/json', JSON.stringify(await search(searchParams)));
    else send(404, 'text/plain', 'Not found');
  } catch (error) {
    const isCallers = error instanceof NumenError && ['INVALID_QUERY', 'LIMIT_EXCEEDED'].includes(error.code);
    if (!isCallers) console.error(error);
    send(isCallers ? 400 : 500, 'text/plain', isCallers ? error.message : 'The search failed');
  }
});
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
