// `numen site`: from a folder of pages to its index.
import { on } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Choice, listFiles } from '../input/file-list.js';
import { badInput } from '../input/text.js';
import { packageRoot } from '../platform/package-root.js';
import { usableCores } from '../platform/usable-cores.js';
import { type Selectors, selecting } from '../site/writer/selectors.js';
import { SiteFolder } from '../site/writer/site-folder.js';
import { SiteWriter } from '../site/writer/site-writer.js';
import { formatCount, printJson, printMessage, withProgress } from './output.js';
import type { PageJob, SitePage } from './site-page.js';
import { SkippedFiles } from './skipped-files.js';

const OWN_FOLDER = 'numen';
/** More would only wait for the thread that indexes. */
const MOST_THREADS = 3;
const PAGES_PER_THREAD = 200;
/** Nearly all that is made of a page dies with it, if there is room for that. */
const YOUNG_HEAP_MB = 96;

export interface SiteFlags extends Selectors, Choice {
  readonly baseUrl?: string;
  readonly encoding?: string;
  readonly json?: boolean;
}

/** Threads take the files by turns, so the pages come in order. */
async function* pagesOf(job: PageJob): AsyncGenerator<SitePage> {
  const count = Math.min(Math.max(1, usableCores() - 1), MOST_THREADS, Math.ceil(job.files.length / PAGES_PER_THREAD));
  const threads = Array.from({ length: count }, (_, own) => {
    const worker = new Worker(join(packageRoot(), 'dist/page-worker.cjs'), {
      workerData: { ...job, files: job.files.filter((_, at) => at % count === own) },
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    return { worker, messages: on(worker, 'message') };
  });
  try {
    for (const at of job.files.keys()) yield (await threads[at % count].messages.next()).value[0];
  } finally {
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

export async function buildSite(folder: string, flags: SiteFlags): Promise<void> {
  const { include, exclude } = flags;
  // A wrong selector is refused before any thread starts.
  selecting(flags);
  const target = join(folder, OWN_FOLDER);
  const list = await listFiles([folder], { endings: ['.html', '.htm'], include, exclude });
  // A gzipped page is a copy for the server, and has no URL of its own.
  const files = list.files.filter((path) => !/\.gz$/i.test(path));
  if (!statSync(folder).isDirectory())
    throw badInput(folder, undefined, 'it is a file. Name the folder of the built site');
  const written = new SiteFolder(target);
  const [writer, skipped] = [new SiteWriter(written.addPiece), new SkippedFiles(list)];
  let [done, pages, sections] = [0, 0, 0];
  await withProgress(files.length, async (report) => {
    for await (const page of pagesOf({ ...flags, folder, files })) {
      const path = files[done++];
      report?.(done, path);
      if ('problem' in page) skipped.add('unreadable', page.problem);
      else if ('skipped' in page) skipped.add(page.skipped, path);
      else {
        for (const section of page.sections) writer.add(...section);
        [pages, sections] = [pages + 1, sections + page.sections.length];
      }
    }
  });
  for (const line of skipped.problems) printMessage(line);
  if (pages === 0)
    throw badInput(folder, undefined, `no page has text to index. ${skipped.summary(['otherTypes', 'hidden']) ?? ''}`);
  written.finish(writer.finish(flags.baseUrl));
  const { bytes } = written;
  if (flags.json)
    return printJson({
      pages,
      sections,
      files: written.files,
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
