import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { expect, it } from 'vitest';
import { ROOT } from '../support/processes.js';

const pages = ['README.md', 'CHANGELOG.md', ...readdirSync(`${ROOT}docs`).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith('.md'),
);
const textOf = (page) => readFileSync(ROOT + page, 'utf8');

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) => slugger.slug(heading));
}

it('has no broken link', () => {
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:|care\.html)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(ROOT + target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('stays short', () => {
  const forUsers = pages.filter((page) => !/CHANGELOG|architecture|format|tables/.test(page));
  expect(forUsers.flatMap((page) => textOf(page).split(/\s+/)).length).toBeLessThan(15_000);
});
