import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SECTION_FIELDS } from '../../src/documents/section-names.js';
import { openSite } from '../../src/site/index.js';
import { expectFailure, indexOf, seeded } from '../support/index.js';
import { numen } from '../support/processes.js';
import { host, MANUAL, pageOf } from '../support/sites.js';
import { workspace } from './workspace.js';

async function siteOf(files, ...flags) {
  const { cwd } = workspace(files);
  const build = (...more) => numen(['site', 'site', '--json', ...more], { cwd });
  const [summary, server] = [JSON.parse(build(...flags).stdout), await host(join(cwd, 'site'))];
  const open = () => openSite(`${server.url}numen`);
  return { folder: join(cwd, 'site'), build, summary, server, open, site: await open() };
}

const urlsOf = async (site, query, options = {}) =>
  (await site.search(query, options)).hits.map(({ document }) => document.url);
const buildsIn = (folder) => readdirSync(join(folder, 'numen')).filter((name) => !name.includes('.'));

it('fetches no long postings for a function word, unless the match needs it', async () => {
  const sections = Array.from(
    { length: 400 },
    (_, at) => `<h2 id="s${at}">Part ${at}</h2><p>Mind the door of the shed, and the lock.`,
  );
  const { open, server } = await siteOf({
    'site/index.html': pageOf('Shed', `${sections.join('')}<h2 id="k">Fire</h2><p>Light the kiln.`),
  });
  async function fetchesPostings(query, options) {
    server.asked.length = 0;
    expect(await urlsOf(await open(), query, options)).toEqual(['/#k']);
    return server.asked.some((name) => name.includes('postings'));
  }
  expect(await fetchesPostings('the kiln', { match: 'most' })).toBe(false);
  expect(await fetchesPostings('"the kiln"', { syntax: true })).toBe(true);
});

it('leads to a page before its mentions, and to a definition by its anchor', async () => {
  const { site, summary } = await siteOf({
    ...MANUAL,
    'site/404.html': pageOf('Lost', '<p>glaze'),
    'site/secret.html': `<meta name="robots" content="noindex">${pageOf('Secret', '<p>glaze')}`,
    'site/a b#c.html': pageOf('Odd', '<h2 id="é %">Names</h2>'),
  });
  expect(summary).toMatchObject({ pages: 4, skipped: { unlisted: 2 } });
  expect((await urlsOf(site, 'glaze'))[0]).toBe('/api/glaze.html');
  expect((await site.search('glaze.mix')).hits[0].document).toEqual({
    url: '/api/glaze.html#glaze.mix',
    title: 'glaze — Mixing and applying',
    headings: ['glaze — Mixing and applying', 'glaze.mix(oxides)'],
    text: 'Stirs the oxides into water.',
  });
  expect(await urlsOf(site, 'names')).toEqual(['/a%20b%23c.html#%C3%A9%20%25']);
  expect(await urlsOf(site, 'pott', { prefix: true })).toEqual(['/']);
  expect(await site.search('temprature')).toMatchObject({
    total: 1,
    corrections: [{ word: 'temprature', searched: 'temperature' }],
  });
  for (const typo of ['remperature', 'emperature', 'etmperature', 'xtemperature'])
    expect(await urlsOf(site, typo)).toEqual(['/api/glaze.html#safety']);
  expect(await urlsOf(site, 'module -coatings', { syntax: true, limit: 1, offset: 1 })).toEqual(['/news/#glaze-2']);
  for (const query of ['masthead colophon', 'secret', '', '"', 'zq '.repeat(100_000)])
    expect(await urlsOf(site, query)).toEqual([]);
  await expectFailure(() => site.search('a', { where: {} }), 'INVALID_OPTION', 'where');
  await expectFailure(() => openSite('site/numen'), 'INVALID_OPTION', 'HTTP');
});

it('scores as an ordinary index of the same sections does, from a few of its pieces', async () => {
  const syllables = ['ba', 'ko', 'mi', 'ru', 'ste', 'van', 'lor', 'pha', 'ti', 'gen'];
  const word = fc.array(fc.constantFrom(...syllables), { minLength: 3, maxLength: 3 }).map((parts) => parts.join(''));
  const words = (minLength, maxLength) =>
    fc.array(word, { minLength, maxLength, size: 'max' }).map((all) => all.join(' '));
  const sections = fc.sample(fc.tuple(words(1, 2), words(3, 80)), { seed: 5, numRuns: 400 });
  const body = sections.map(([heading, text], at) => `<h2 id="s${at}">${heading}</h2><p>${text}`).join('');
  const { site, server, summary } = await siteOf({ 'site/a.html': `<title>T</title>${body}` });
  const title = sections[0][0];
  const index = await indexOf(
    sections.map(([heading, text], id) => ({
      id,
      title,
      headings: [heading],
      names: [heading],
      text,
      ...(id === 0 && { pageNames: [title] }),
    })),
    { fields: SECTION_FIELDS },
  );
  await site.search(sections[7][0]);
  expect(server.asked.length).toBeLessThan(summary.files / 3);
  const query = fc.oneof(
    words(1, 3),
    word.map((whole) => whole.slice(0, -1)),
  );
  const options = fc.record({ prefix: fc.boolean(), match: fc.constantFrom('any', 'all') });
  const scoresOf = ({ hits }) => hits.map(({ id, score }) => [id, score.toFixed(3)]);
  await fc.assert(
    fc.asyncProperty(query, options, async (text, given) => {
      const expected = await index.search(text, { ...given, tolerate: { inside: false }, corrections: true });
      // A site has rules of its own for a word that it lacks.
      fc.pre(expected.corrections.length === 0 && text.split(' ').every((one) => body.includes(` ${one}`)));
      expect(scoresOf(await site.search(text, given))).toEqual(scoresOf(expected));
    }),
    seeded(80),
  );
  expect(new Set(server.asked).size).toBe(server.asked.length);
});

it('gives an error for a missing, damaged or misplaced piece, and recovers', async () => {
  const { folder, server, open, site } = await siteOf(MANUAL);
  const [expected, pieces] = [await site.search('glaze temprature'), server.asked.slice(1)];
  const bytesOf = (name) => readFileSync(join(folder, name));
  expect(pieces.length).toBeGreaterThan(3);
  for (const [at, piece] of pieces.entries())
    for (const [answer, code] of [
      [404, 'IO_ERROR'],
      ['<!doctype html>The page of a host that has one for every path', 'INDEX_CORRUPT'],
      [bytesOf(piece).subarray(0, -3), 'INDEX_CORRUPT'],
      [bytesOf(piece).map((byte, place) => byte ^ Number(place === 30)), 'INDEX_CORRUPT'],
      [bytesOf(pieces[(at + 1) % pieces.length]), 'INDEX_CORRUPT'],
    ]) {
      const visitor = await open();
      server.answer = (name) => (name === piece ? answer : undefined);
      await expectFailure(() => visitor.search('glaze temprature'), code, piece);
      server.answer = undefined;
      expect(await visitor.search('glaze temprature')).toEqual(expected);
    }
});

it('moves on to a new build, which leaves nothing of a withdrawn page', async () => {
  const { folder, build, site } = await siteOf(MANUAL);
  const first = buildsIn(folder);
  build();
  expect(buildsIn(folder)).toEqual(first);
  rmSync(join(folder, 'api/glaze.html'));
  writeFileSync(join(folder, 'b.html'), pageOf('Oxides', '<p>Iron'));
  build();
  expect(buildsIn(folder)).toHaveLength(1);
  expect(buildsIn(folder)).not.toEqual(first);
  expect(await urlsOf(site, 'oxides')).toEqual(['/b.html']);
});

it('takes the parts and the pages that the flags choose', async () => {
  const flags = '--root-selector main --exclude-selector dl --exclude-selector #safety --exclude news --base-url /v2';
  const { site, summary, build } = await siteOf(
    {
      ...MANUAL,
      'site/bare.html': '<p>coatings',
      'site/hidden.html': '<div hidden><main>coatings</main></div>',
      'site/secret.html': '<meta name=robots content=noindex><main>coatings',
    },
    ...flags.split(' '),
  );
  expect(summary).toMatchObject({ pages: 2, skipped: { excluded: 1, rootless: 1, unlisted: 1, empty: 1 } });
  expect(await urlsOf(site, 'coatings oxides dial faster')).toEqual(['/v2/api/glaze.html']);
  expect(build('--root-selector', 'main[').stderr).toMatch(/is no CSS selector/);
  expect(build('--root-selector', '.none').stderr).toMatch(/no page has text.*lack the --root-selector/);
});
