import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

const TYPES = { html: 'text/html; charset=utf-8', js: 'text/javascript' };

export const pageOf = (title, body) =>
  `<!doctype html><meta name="viewport" content="width=device-width"><title>${title} | Kilns</title>
  <header><a href="/">Kilns</a> masthead <script type="module" src="/numen/search.js"></script><numen-search></numen-search></header>
  <main><h1>${title}</h1>${body}</main><footer>colophon</footer>`;

/** A static host. `asked` lists its requests, and `answer` may be set to stand in for some. */
export async function host(folder) {
  const state = { asked: [], answer: undefined };
  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url).replace(/\/$/, '/index.html');
    state.asked.push(name);
    const path = join(folder, name);
    const body = (await state.answer?.(name)) ?? (existsSync(path) ? readFileSync(path) : 404);
    if (typeof body === 'number') response.writeHead(body).end();
    else
      response
        .writeHead(200, { 'content-type': TYPES[name.split('.').at(-1)] ?? 'application/octet-stream' })
        .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}/` });
}

export const MANUAL = {
  'site/index.html': pageOf('Welcome', '<p>A manual for potters.</p>'),
  'site/api/glaze.html': pageOf(
    'glaze — Mixing and applying',
    `<p>The module for coatings.</p>
    <dl><dt id="glaze.mix">glaze.mix(<em>oxides</em>)</dt><dd>Stirs the oxides into water.</dd></dl>
    <section id="safety"><h2>Safety</h2><p>Never type &lt;img src=x onerror=alert(1)&gt; near the temperature dial.</p></section>`,
  ),
  'site/news/index.html': pageOf(
    'What is new',
    [1, 2, 3]
      .map((n) => `<h2 id="glaze-${n}">glaze</h2><p>The glaze module is faster, and glaze.mix too.</p>`)
      .join(''),
  ),
};
