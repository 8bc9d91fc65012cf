import { spawn } from 'node:child_process';
import { once } from 'node:events';
import puppeteer from 'puppeteer-core';
import { expect, it, onTestFinished } from 'vitest';

it('searches as you type, with facets and highlights, and keeps markup as text', async () => {
  const server = spawn(process.execPath, ['docs/example/server.mjs'], { env: { ...process.env, PORT: '0' } });
  onTestFinished(() => void server.kill());
  const executablePath = process.env.CHROMIUM ?? '/usr/bin/chromium';
  // Chromium's sandbox refuses to start as root, which CI is.
  const browser = await puppeteer.launch({ executablePath, args: process.getuid() === 0 ? ['--no-sandbox'] : [] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const expectTexts = (selector, texts) =>
    expect
      .poll(() => page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent.trim())), { timeout: 10_000 })
      .toEqual(texts);

  await page.goto(String((await once(server.stdout, 'data'))[0]));
  await expectTexts('#total', ['9 found']);
  await expectTexts('li:last-child h2', ['Mug with <script>alert(1)</script> on it']);
  await expectTexts('#hits script, #hits b, #categories i', []);

  await page.type('#query', 'wirless');
  await expectTexts('mark', ['Wireless', 'Wireless', 'wireless', 'wireless']);
  await expectTexts('label', ['Audio (2)', 'Office (2)']);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });

  await page.click('label:last-child input');
  await expectTexts('h2', ['Wireless keyboard', 'Brass desk lamp']);
  await expectTexts('label', ['Audio (2)', 'Office (2)']);
  await page.type('#query', ' ke');
  await expectTexts('h2', ['Wireless keyboard']);
});
