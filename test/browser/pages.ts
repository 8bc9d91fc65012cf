import puppeteer from 'puppeteer-core';
import { inject, onTestFinished } from 'vitest';

const { endpoint, url: libraryUrl } = inject('chromium');
const browser = await puppeteer.connect({ browserWSEndpoint: endpoint });

/** In a window of its own, so that it has the focus and its timers run on time. */
export async function newPage(url = libraryUrl, viewport = { width: 1200, height: 820 }) {
  const page = await (await browser.createBrowserContext()).newPage();
  page.on('pageerror', console.error);
  await page.setViewport(viewport);
  await page.goto(url);
  return page;
}

export async function pageForTest(url, viewport) {
  const page = await newPage(url, viewport);
  onTestFinished(() => page.browserContext().close());
  return page;
}
