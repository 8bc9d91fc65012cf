// The shop, searched on a server: `node docs/example/shop/server.mjs [products.json]`, then open the address that it prints.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { createSearchHandler } from 'numen-search/instantsearch';
import { indexProducts } from './catalogue.mjs';
import { pageFiles } from './page-files.mjs';
import { RULES } from './rules.mjs';

const TYPES = { html: 'text/html', css: 'text/css', js: 'text/javascript' };

const handle = createSearchHandler({ products: await indexProducts(process.argv[2]) }, RULES);
const files = await pageFiles('from-server.mjs');

const server = createServer(async (request, response) => {
  const { method, headers, url } = request;
  const name = url.split('?')[0].slice(1) || 'index.html';
  if (name === 'search' && method === 'POST') {
    const body = Readable.toWeb(request);
    const answer = await handle(new Request('http://localhost/search', { method, headers, body, duplex: 'half' }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  } else if (files.has(name)) {
    response.writeHead(200, { 'content-type': `${TYPES[name.split('.').at(-1)]}; charset=utf-8` }).end(files.get(name));
  } else response.writeHead(404).end();
});
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
