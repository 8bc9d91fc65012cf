import { join } from 'node:path';
import { expect, it } from 'vitest';
import { workspace } from '../cli/workspace.js';
import { numen } from '../support/processes.js';
import { host, MANUAL } from '../support/sites.js';
import { pageForTest } from './pages.js';

const INPUT = 'numen-search >>> input';

async function visit(viewport) {
  const { cwd } = workspace(MANUAL);
  numen(['site', 'site'], { cwd });
  const server = await host(join(cwd, 'site'));
  const page = await pageForTest(server.url, viewport);
  const textsOf = (selector) =>
    page.$$eval(`numen-search >>> ${selector}`, (nodes) =>
      nodes.filter((node) => node.checkVisibility()).map((node) => node.textContent),
    );
  const expectTexts = (selector, texts) => expect.poll(() => textsOf(selector)).toEqual(texts);
  const retype = async (text) => {
    await page.click(INPUT, { count: 3 });
    await page.keyboard.type(text);
  };
  return { page, server, expectTexts, retype };
}

it('lists sections by page, and is worked by the keyboard as a combobox', async () => {
  const { page, server, expectTexts } = await visit();
  expect(server.asked.filter((name) => name.endsWith('.numen'))).toEqual([]);
  await page.keyboard.type('/glaz');
  await expectTexts('.page', ['glaze — Mixing and applying', 'What is new']);
  const state = () =>
    page.$eval(INPUT, (input) => [
      input.role,
      input.ariaExpanded,
      input.getRootNode().getElementById(input.getAttribute('aria-activedescendant'))?.getAttribute('href') ?? null,
    ]);
  await page.keyboard.press('ArrowDown');
  expect(await state()).toEqual(['combobox', 'true', '/api/glaze.html']);
  await page.keyboard.press('Escape');
  expect(await state()).toEqual(['combobox', 'false', null]);
  await page.keyboard.type('e.mix\n');
  await expect.poll(() => page.url()).toBe(`${server.url}api/glaze.html#glaze.mix`);
});

it("says what it corrected and what it lacks, keeps a page's text as text, and fits a phone", async () => {
  const { page, expectTexts, retype } = await visit({ width: 360, height: 700 });
  await retype('temprature');
  await expectTexts('[role=status]', ['1 result. Searched for “temperature” in place of “temprature”.']);
  await expectTexts('.text', ['Never type <img src=x onerror=alert(1)> near the temperature dial.']);
  await expectTexts('mark', ['temperature']);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const background = () => page.$eval(INPUT, (input) => getComputedStyle(input).backgroundColor);
  const light = await background();
  await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
  expect(await background()).not.toBe(light);
  await page.addStyleTag({ content: ':root { --numen-background: rgb(1, 2, 3) }' });
  expect(await background()).toBe('rgb(1, 2, 3)');
  await retype('<zq>');
  await expectTexts('.note, [role=option]', ['Nothing found for “<zq>”.']);
});

it('says that it is loading, and then that it failed, and tries again', async () => {
  const { page, server, expectTexts, retype } = await visit();
  let fail = (status) => void status;
  const failure = new Promise((resolve) => {
    fail = resolve;
  });
  server.answer = (name) => (name.includes('sections-') ? failure : undefined);
  await retype('potters');
  await expectTexts('.note', ['Searching…']);
  fail(503);
  await expectTexts('.note', ['The search could not be loaded.']);
  server.answer = undefined;
  await page.click('numen-search >>> button');
  await expectTexts('.heading', ['Welcome']);
});
