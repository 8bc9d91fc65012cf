// A thread of `numen site`, which reads its share of the pages.
import { parentPort, workerData } from 'node:worker_threads';
import { readSitePages } from './site-page.js';

async function postPages(): Promise<void> {
  for await (const page of readSitePages(workerData)) parentPort?.postMessage(page);
}

void postPages();
