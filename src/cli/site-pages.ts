// `numen site`: from a folder of pages to the sections of its index.
import { statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { passagesOf } from '../documents/passages.js';
import { namesOf } from '../documents/section-names.js';
import { NumenError } from '../errors.js';
import { type Choice, listFiles } from '../input/file-list.js';
import { readPage } from '../input/sections.js';
import { badInput, joined, readText } from '../input/text.js';
import { type Selectors, selecting } from '../site/writer/selectors.js';
import { writeSite } from '../site/writer/site-folder.js';
import { SiteWriter } from '../site/writer/site-writer.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import { SkippedFiles } from './skipped-files.js';

const OWN_FOLDER = 'numen';
/** A section is one hit, unless it is longer than this. */
const LONGEST_SECTION = 6000;
const NOT_FOUND_PAGE = /^404(?:\/index)?\.html?$/;

export interface SiteFlags extends Selectors, Choice {
  readonly baseUrl?: string;
  readonly encoding?: string;
  readonly json?: boolean;
}

/** Brackets and the like stay as they are, as a browser leaves them. */
const urlOf = (file: string, anchor: string): string =>
  file
    .replace(/(?<![^/])index\.html?$/, '')
    .split('/')
    .map(encodeURIComponent)
    .join('/') + (anchor && `#${encodeURI(anchor)}`);

export async function buildSite(folder: string, flags: SiteFlags): Promise<void> {
  const { include, exclude } = flags;
  const select = selecting(flags);
  const target = join(folder, OWN_FOLDER);
  const list = await listFiles([folder], { endings: ['.html', '.htm'], include, exclude });
  // A gzipped page is a copy for the server, and has no URL of its own.
  const files = list.files.filter((path) => !/\.gz$/i.test(path));
  if (!statSync(folder).isDirectory())
    throw badInput(folder, undefined, 'it is a file. Name the folder of the built site');
  const [writer, skipped] = [new SiteWriter(), new SkippedFiles(list)];
  let [pages, sections] = [0, 0];
  const addPage = async (path: string): Promise<void> => {
    const file = relative(folder, path).replaceAll(sep, '/');
    const html = await joined(readText(path, flags.encoding));
    const parts = select(html);
    if (parts.roots?.length === 0) return skipped.add('rootless', path);
    const page = readPage(html, path, parts);
    if (page.isDraft || page.isRedirect || NOT_FOUND_PAGE.test(file)) return skipped.add('unlisted', path);
    // A page's own title usually ends with the site's name.
    const title = page.mainHeading ?? page.title;
    const before = sections;
    for (const section of page.sections) {
      const { headings, anchor } = section;
      for (const [at, { text }] of passagesOf(section, html, { maxLength: LONGEST_SECTION, overlap: 0 }).entries()) {
        const isFirst = sections++ === before;
        writer.add(
          { url: urlOf(file, anchor), title, headings, text },
          at === 0 ? namesOf(section, isFirst ? title : undefined) : {},
        );
      }
    }
    if (sections > before) pages++;
    else skipped.add('empty', path);
  };
  await withProgress(files.length, async (report) => {
    for (const [done, path] of files.entries()) {
      report?.(done, path);
      await addPage(path).catch((error) =>
        error instanceof NumenError ? skipped.addUnreadable(error) : Promise.reject(error),
      );
    }
  });
  for (const line of skipped.problems) printMessage(line);
  if (pages === 0)
    throw badInput(folder, undefined, `no page has text to index. ${skipped.summary(['otherTypes', 'hidden']) ?? ''}`);
  const bytes = await writeSite(target, writer.finish(flags.baseUrl), writer.pieces);
  if (flags.json)
    return printJson({
      pages,
      sections,
      files: writer.pieces.size,
      bytes,
      skipped: skipped.counts(['otherTypes', 'hidden']),
    });
  console.log(
    `Wrote ${target}. Pages: ${formatCount(pages)}. Sections: ${formatCount(sections)}. Bytes: ${formatCount(bytes)}.`,
  );
  const summary = skipped.summary(['otherTypes', 'hidden']);
  if (summary) console.log(summary);
  console.log(
    `Put this in a page:\n  <script type="module" src="${flags.baseUrl ?? '/'}${OWN_FOLDER}/search.js"></script>\n  <numen-search></numen-search>`,
  );
}
