// `numen site`: from one page to its sections.
import { relative, sep } from 'node:path';
import type { PageParts } from '../documents/page-furniture.js';
import { passagesOf } from '../documents/passages.js';
import { namesOf, type SectionNames } from '../documents/section-names.js';
import { NumenError } from '../errors.js';
import { readPage } from '../input/sections.js';
import { joined, readText, wholeFile } from '../input/text.js';
import type { SiteDocument } from '../site/format.js';
import { type Selectors, selecting } from '../site/writer/selectors.js';

/** A section is one hit, unless it is longer than this. */
const LONGEST_SECTION = 6000;
const NOT_FOUND_PAGE = /^404(?:\/index)?\.html?$/;

export interface PageJob extends Selectors {
  readonly folder: string;
  readonly files: readonly string[];
  readonly encoding?: string | undefined;
}

/** Its sections, or why it has none. */
export type SitePage =
  | { readonly sections: [SiteDocument, SectionNames][] }
  | { readonly skipped: 'rootless' | 'unlisted' | 'empty' }
  | { readonly problem: string };

/** Brackets and the like stay as they are, as a browser leaves them. */
const urlOf = (file: string, anchor: string): string =>
  file
    .replace(/(?<![^/])index\.html?$/, '')
    .split('/')
    .map(encodeURIComponent)
    .join('/') + (anchor && `#${encodeURI(anchor)}`);

function sitePageOf(html: string, file: string, parts: PageParts): SitePage {
  if (parts.roots?.length === 0) return { skipped: 'rootless' };
  const page = readPage(html, file, parts);
  if (page.isDraft || page.isRedirect || NOT_FOUND_PAGE.test(file)) return { skipped: 'unlisted' };
  // A page's own title usually ends with the site's name.
  const title = page.mainHeading ?? page.title;
  const sections = page.sections.flatMap((section, number) =>
    passagesOf(section, html, { maxLength: LONGEST_SECTION, overlap: 0 }).map(
      ({ text, headings, anchor }, at): [SiteDocument, SectionNames] => [
        { url: urlOf(file, anchor), title, headings, text },
        at === 0 ? namesOf(section, number === 0 ? title : undefined) : {},
      ],
    ),
  );
  return sections.length > 0 ? { sections } : { skipped: 'empty' };
}

/** One for each file, in order. */
export async function* readSitePages(job: PageJob): AsyncGenerator<SitePage> {
  const select = selecting(job);
  for (const path of job.files)
    yield await joined(readText(path, job.encoding, wholeFile))
      .then((html) => sitePageOf(html, relative(job.folder, path).replaceAll(sep, '/'), select(html)))
      .catch((error) => (error instanceof NumenError ? { problem: error.message } : Promise.reject(error)));
}
