import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { indexProducts } from '../../docs/example/shop/catalogue.mjs';
import { products } from '../../docs/example/shop/products.mjs';
import { RULES } from '../../docs/example/shop/rules.mjs';
import { temporaryFolder } from '../support/index.js';
import { serve } from './chromium.mjs';
import { pageForTest } from './pages.js';

const SHOP = 'docs/example/shop';
const index = await indexProducts();

async function fromServer(...productsFile) {
  const server = spawn(process.execPath, [`${SHOP}/server.mjs`, ...productsFile], {
    env: { ...process.env, PORT: '0' },
  });
  onTestFinished(() => void server.kill());
  return String((await once(server.stdout, 'data'))[0]).trim();
}

async function asStaticFiles(...productsFile) {
  const folder = temporaryFolder();
  execFileSync(process.execPath, [`${SHOP}/static.mjs`, folder, ...productsFile]);
  const server = await serve(new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))])));
  onTestFinished(server.close);
  return server.url;
}

const PHONE = { width: 360, height: 700 };
const focusOf = (page) => page.evaluate(() => document.activeElement.tagName);

async function retype(page, selector, text) {
  await page.click(selector, { count: 3 });
  await page.keyboard.type(text);
}

const textsOf = (page, selector) =>
  page.$$eval(selector, (nodes) =>
    nodes.filter((node) => node.checkVisibility()).map((node) => node.textContent.trim()),
  );
const expectTexts = (page, selector, texts) => expect.poll(() => textsOf(page, selector)).toEqual(texts);
const choose = (page, facet, value) => page.locator(`#${facet} [data-value="${value}"]`).click();

/** The page must show what the API gives for the same search. */
async function expectSearch(page, query, options = {}) {
  const own = { excludeOwnFilter: true };
  const facets = { category: own, colour: own, brand: own };
  const result = await index.search(query, {
    ...RULES.search,
    prefix: true,
    match: 'all',
    limit: 12,
    count: true,
    facets,
    ...options,
  });
  expect(result.hits.length).toBeGreaterThan(1);
  await expect.poll(() => textsOf(page, '#stats')).toEqual([expect.stringMatching(`^${result.total} products`)]);
  await expectTexts(
    page,
    '#hits h2',
    result.hits.map(({ document }) => document.title),
  );
  const linesOf = (facet) => result.facets[facet].map(({ value, count }) => `${value} ${count}`).sort();
  for (const facet of ['category', 'colour']) await expectTexts(page, `#${facet} li`, linesOf(facet));
  return linesOf;
}

describe.each([
  ['from a server', fromServer],
  ['as static files', asStaticFiles],
])('the shop %s', (_, start) => {
  const answers = start === fromServer ? '/search' : '/products.numen';

  it('shows what the API gives, through every widget', async () => {
    const page = await pageForTest(await start());
    await expectSearch(page, '');
    await page.locator('#pages [aria-label="Page 2"]').click();
    await expectSearch(page, '', { offset: 12 });

    await page.type('#query input', 'wirless');
    await expectSearch(page, 'wirless');
    expect(await textsOf(page, 'h2 mark')).toContain('wireless');
    expect(await textsOf(page, '.description mark')).toContain('Wireless');

    const where = { category: 'Office' };
    await choose(page, 'category', 'Office');
    await expectSearch(page, 'wirless', { where });

    for (const colours of [['Black'], ['Black', 'Olive']]) {
      await choose(page, 'colour', colours.at(-1));
      where.colour = { in: colours };
      await expectSearch(page, 'wirless', { where });
    }

    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
    await page.click('#in-stock input');
    where.inStock = true;
    await expectSearch(page, 'wirless', { where });

    await page.type('#price [name=max]', '120\n');
    where.price = { lte: 120 };
    await expectSearch(page, 'wirless', { where });

    await page.select('#sort select', 'products:price:desc');
    const sort = { price: 'desc' };
    await expectSearch(page, 'wirless', { where, sort });

    await page.click('#clear');
    const linesOf = await expectSearch(page, 'wirless', { sort });
    await page.type('#brand input[type="search"]', 'isa');
    await expectTexts(
      page,
      '#brand li',
      linesOf('brand').filter((line) => line.startsWith('Ísafold')),
    );
    await choose(page, 'brand', 'Ísafold');
    await expectSearch(page, 'wirless', { where: { brand: 'Ísafold' }, sort });
  });

  it('keeps the search through a reload, Back and Forward', async () => {
    const page = await pageForTest(await start());
    const expectAddress = (pattern) => expect.poll(() => page.url()).toMatch(pattern);
    await page.type('#query input', 'coffee');
    await expectAddress(/coffee/);
    await choose(page, 'colour', 'Navy');
    await expectAddress(/Navy/);
    const navy = { where: { colour: 'Navy' } };
    for (const [move, options] of [
      ['reload', navy],
      ['goBack', {}],
      ['goForward', navy],
    ]) {
      await page[move]();
      await expectSearch(page, 'coffee', options);
      expect(await page.$eval('#query input', ({ value }) => value)).toBe('coffee');
    }
    await page.goto('about:blank');
    await page.goBack();
    await expectSearch(page, 'coffee', navy);
  });

  it("keeps the keyboard's focus on what was chosen", async () => {
    const page = await pageForTest(await start());
    const where = {};
    for (const [facet, value, key] of [
      ['colour', 'Navy', 'Space'],
      ['category', 'Kitchen', 'Enter'],
    ]) {
      await (await page.waitForSelector(`#${facet} [data-value="${value}"]`)).focus();
      await page.keyboard.press(key);
      where[facet] = value;
      await expectSearch(page, '', { where });
      expect(await page.evaluate(() => document.activeElement.dataset.value)).toBe(value);
    }
  });

  it('fits a phone, and keeps markup as text', async () => {
    const [title, category, brand] = [
      'Mug with <script>alert(1)</script> __ais-highlight__ on it',
      '<i>Gifts</i>',
      'Gift <u>& Co</u>',
    ];
    const file = join(temporaryFolder(), 'products.json');
    writeFileSync(
      file,
      JSON.stringify([{ ...products[0], title, category, brand, description: 'A mug, with no <b>markup</b>' }]),
    );
    const page = await pageForTest(await start(file), PHONE);
    await page.type('#query input', 'mug');
    await expectTexts(page, '#hits mark', ['Mug', 'mug']);
    await page.click('summary');
    await expectTexts(page, '#category li, #brand li', [`${category} 1`, `${brand} 1`]);
    await page.type('#brand input[type="search"]', 'gif');
    await expectTexts(page, '#brand li', [`${brand} 1`]);
    expect((await textsOf(page, 'h2'))[0].replace('\u2060', '')).toBe(title);
    expect(await page.$$('main script, main b, #filters i, #filters u')).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it('takes any price range, and shows and clears the filters when nothing matches', async () => {
    const page = await pageForTest(`${await start()}?query=turntable`);
    await expectSearch(page, 'turntable');
    await page.type('::-p-aria(From)', '0');
    await page.type('::-p-aria(To)', '49.99\n');
    await expectTexts(page, '#chosen button, #stats', [
      'From €0.00 ×',
      'Up to €49.99 ×',
      'Clear filters',
      '0 products',
    ]);
    await retype(page, '#query input', 'lamp');
    await expectSearch(page, 'lamp', { where: { price: { lte: 49.99 } } });
    expect(await page.$$eval('#price input', (boxes) => boxes.map(({ value }) => value))).toEqual(['0', '49.99']);
    for (const price of await textsOf(page, '.price')) expect(price).toMatch(/^€\d+\.90/);
    await page.focus('#clear');
    await page.keyboard.press('Enter');
    await expectSearch(page, 'lamp');
    expect(await page.$$eval('#price input', (boxes) => boxes.map(({ value }) => value))).toEqual(['', '']);
    expect(await focusOf(page)).toBe('MAIN');
  });

  it('goes back while the box has the focus', async () => {
    const page = await pageForTest(await start());
    for (const query of ['lamp', 'kettle']) {
      await retype(page, '#query input', query);
      await expect.poll(() => page.url()).toMatch(query);
    }
    await page.goBack();
    await expectSearch(page, 'lamp');
    expect(await page.evaluate(() => document.activeElement.value)).toBe('lamp');
  });

  it('offers the colours of a product, and starts with one that is in stock', async () => {
    const page = await pageForTest(`${await start()}?query=kettle`);
    await expectSearch(page, 'kettle');
    const cards = await page.$$('#hits li');
    let soldOut = 0;
    for (const card of cards) {
      const [title] = await textsOf(card, 'h2');
      const variants = products.filter(({ product }) => product === title);
      expect((await textsOf(card, '.variant')).sort()).toEqual(variants.map(({ colour }) => colour).sort());
      expect((await textsOf(card, '.price small')).length).toBe(Number(variants.every(({ inStock }) => !inStock)));
      for (const { colour } of variants.filter(({ inStock }) => !inStock)) {
        await (await card.$(`label::-p-text(${colour})`)).click();
        expect(await textsOf(card, '.price small')).toEqual([`Sold out in ${colour}`]);
        soldOut++;
      }
    }
    expect(soldOut).toBeGreaterThan(0);
  });

  it('searches the category, says what it corrected, and lists every brand', async () => {
    const page = await pageForTest(await start());
    for (const [query, summary] of [
      ['kitchen', '30 products'],
      ['office lamp', '10 products'],
      ['lantren', '10 products. Showing “lantern” for “lantren”'],
    ]) {
      await retype(page, '#query input', query);
      await expectTexts(page, '#stats', [summary]);
    }
    await page.locator('::-p-text(All brands)').click();
    await expect.poll(() => textsOf(page, '#brand li')).toHaveLength(10);
  });

  it('reads what it can of an edited address', async () => {
    const url = await start();
    const page = await pageForTest(url);
    for (const edit of [
      'page=0',
      'page=-1.5',
      'page=x&sortBy=y',
      'query[a]=b&range[price][]=1&refinementList=7&menu=x',
    ]) {
      await page.goto(`${url}?${edit}`);
      await expectSearch(page, '');
    }
  });

  it('shows the chosen filters and the next page on a phone', async () => {
    const page = await pageForTest(`${await start()}?toggle[inStock]=true`, PHONE);
    await expectTexts(page, '#chosen button', ['In stock ×', 'Clear filters']);
    await page.click('summary');
    await page.locator('#pages [aria-label="Page 2"]').click();
    await expectSearch(page, '', { where: { inStock: true }, offset: 12 });
    expect(await (await page.$('#hits h2')).isIntersectingViewport()).toBe(true);
    expect(await focusOf(page)).toBe('MAIN');
  });

  it('says that it is loading, and then that it failed, and tries again', async () => {
    const [url, page] = [await start(), await pageForTest('about:blank')];
    let held = [];
    await page.setRequestInterception(true);
    page.on('request', (request) =>
      held && request.url().endsWith(answers) ? held.push(request) : request.continue(),
    );
    await page.goto(`${url}?query=kettle`);
    await expectTexts(page, '#waiting, #failure', ['Loading…']);
    await expect.poll(() => held).toHaveLength(1);
    await held[0].abort();
    held = undefined;
    await expectTexts(page, '#waiting, #failure', ['The search failed. Try again']);
    await page.click('#retry');
    await expectSearch(page, 'kettle');
    expect([await textsOf(page, '#failure'), await focusOf(page)]).toEqual([[], 'MAIN']);
  });
});

it('hides the old results while a server hangs', async () => {
  const page = await pageForTest(await fromServer());
  await expectSearch(page, '');
  await page.setRequestInterception(true);
  await page.type('#query input', 'kettle');
  await expectTexts(page, '#waiting, #hits h2', ['Loading…']);
  expect(await page.$eval('#query input', ({ value }) => value)).toBe('kettle');
});
