import { once } from 'node:events';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import puppeteer from 'puppeteer-core';
import { ROOT } from '../../scripts/addon.mjs';

const TYPES = { html: 'text/html; charset=utf-8', css: 'text/css', js: 'text/javascript' };
/** Without these, a page's clock ticks only each tenth of a millisecond. */
const FINE_CLOCK = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

export function launchChromium() {
  // Chromium's sandbox refuses to start as root, which CI is.
  const asRoot = process.getuid() === 0 ? ['--no-sandbox'] : [];
  return puppeteer.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args: asRoot });
}

/** One script for a browser, of some code and all that it imports. */
export async function bundleOf(contents, options = {}) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    format: 'esm',
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

/** Serves a map from names to bytes. Unless it has its own, the page runs `app.js`. */
export async function serve(files) {
  const server = createServer((request, response) => {
    const name = request.url.split('?')[0].slice(1) || 'index.html';
    const page = name === 'index.html' ? '<!doctype html><script type="module" src="app.js"></script>' : undefined;
    const body = files.get(name) ?? page;
    response.writeHead(body ? 200 : 404, {
      ...FINE_CLOCK,
      'content-type': TYPES[name.split('.').at(-1)] ?? 'application/octet-stream',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => void server.close().closeAllConnections() };
}
