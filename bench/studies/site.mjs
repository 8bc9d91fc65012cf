// `numen site` beside Pagefind, each with its defaults, in Chromium. docs/benchmark-tables.md has the method.
// Its arguments are a folder of built HTML, a file of cases, and how many copies of the site to index as one.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../../scripts/addon.mjs';
import { launchChromium } from '../../test/browser/chromium.mjs';
import { median, seconds } from '../timing.mjs';

const [source, casesFile, copies = '1'] = process.argv.slice(2);
const BUILDS = copies === '1' ? 7 : 1;
/** Each answer waits so many milliseconds, so that the rounds of fetches can be told apart. */
const LATENCY = 200;
const cases = readFileSync(casesFile, 'utf8').trim().split('\n').map(JSON.parse);
const site = mkdtempSync(join(tmpdir(), 'numen-site-'));
for (let copy = 0; copy < Number(copies); copy++)
  cpSync(source, join(site, `copy${copy}`), { recursive: true, filter: existsSync });

/** Each `search` runs in the page, and gives the links that a visitor sees, in order. */
const SYSTEMS = {
  numen: {
    command: [`${ROOT}dist/cli.cjs`, 'site', site],
    async search(query) {
      await import('/numen/search.js');
      const root = document.body.appendChild(document.createElement('numen-search')).shadowRoot;
      Object.assign(root.querySelector('input'), { value: query }).dispatchEvent(new Event('input'));
      while (root.querySelector('[role=listbox]').ariaBusy !== 'false') await new Promise(requestAnimationFrame);
      return [...root.querySelectorAll('a')].map((link) => link.getAttribute('href'));
    },
  },
  pagefind: {
    command: [`${ROOT}bench/node_modules/pagefind/lib/runner/bin.cjs`, '--site', site],
    // Its bare API, which spares it the bytes of its box. That box shows five pages.
    async search(query) {
      const { results } = await (await import('/pagefind/pagefind.js')).search(query);
      const pages = await Promise.all(results.slice(0, 5).map((result) => result.data()));
      return pages.flatMap((page) => page.sub_results.map(({ url }) => url));
    },
  },
};

const builds = { numen: [], pagefind: [] };
for (let round = 0; round < BUILDS; round++)
  for (const [name, { command }] of Object.entries(SYSTEMS)) {
    rmSync(join(site, name), { recursive: true, force: true });
    builds[name].push(await seconds(async () => execFileSync(process.execPath, command, { stdio: 'ignore' })));
  }

/** A fetch is of the round after the latest one that had been answered when it was asked. */
let visit = { bytes: 0, rounds: 0 };
const server = createServer(async (request, response) => {
  const [name, own] = [request.url.split('?')[0], visit];
  if (!/^\/(numen|pagefind)\//.test(name)) return response.writeHead(200, { 'content-type': 'text/html' }).end();
  const [bytes, round] = [readFileSync(join(site, name)), own.rounds + 1];
  await sleep(LATENCY);
  own.bytes += Math.min(bytes.length, gzipSync(bytes).length);
  own.rounds = Math.max(own.rounds, round);
  response.writeHead(200, name.endsWith('.js') ? { 'content-type': 'text/javascript' } : {}).end(bytes);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const browser = await launchChromium();
const table = {};
for (const [name, { search }] of Object.entries(SYSTEMS)) {
  const rows = [];
  for (const { query, pages, anchor } of cases) {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    visit = { bytes: 0, rounds: 0 };
    const links = (await page.evaluate(search, query)).map((url) =>
      url
        .replace(/^\/copy\d+\//, '')
        .replace(/(?<![^/])(?=#|$)/, 'index.html')
        .split('#'),
    );
    const hasAnchor = links.slice(0, 5).some(([path, own]) => pages.includes(path) && anchor && own === anchor);
    rows.push({ ...visit, isRight: pages.includes(links[0]?.[0]), hasAnchor });
    await context.close();
  }
  const [bytes, rounds] = ['bytes', 'rounds'].map((key) => rows.map((row) => row[key]));
  table[name] = {
    'median KB': Math.round(median(bytes) / 1e3),
    'most KB': Math.round(Math.max(...bytes) / 1e3),
    'median rounds': median(rounds),
    'most rounds': Math.max(...rounds),
    [`right page, of ${cases.length}`]: rows.filter(({ isRight }) => isRight).length,
    [`right anchor, of ${cases.filter(({ anchor }) => anchor).length}`]: rows.filter((row) => row.hasAnchor).length,
    'building, s': Number(median(builds[name]).toFixed(1)),
  };
}
console.table(table);
await browser.close();
server.close();
rmSync(site, { recursive: true });
