// One of several identical workers: `node docs/example/worker.mjs FOLDER OUTBOX`. Start as many as you like.
// GET /?q=words searches, and POST / takes a document as JSON. SIGTERM commits and stops.
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { openIndex } from 'numen-search';

const [folder, outbox] = process.argv.slice(2);
const BATCH_BYTES = 2 ** 20;
const stopping = new AbortController();
const { signal } = stopping;
process.once('SIGTERM', () => stopping.abort());

// The outbox is a file here, with a document on each line. In a real service it is a table, which the request writes to in
// the same transaction as the record itself.
const outboxFile = await open(outbox, 'a');

async function readOutbox(start) {
  const chunk = await text(createReadStream(outbox, { start, end: start + BATCH_BYTES }));
  const lines = chunk.slice(0, chunk.lastIndexOf('\n') + 1);
  const documents = lines
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return { documents, end: start + Buffer.byteLength(lines) };
}

/** A write is all or nothing, so one bad document would hold up the rest for ever. */
async function addGoodOnes(index, documents) {
  for (;;) {
    try {
      return await index.add(documents);
    } catch (error) {
      if (error.position === undefined) throw error;
      console.error(`Skipped: ${error.message}`);
      documents.splice(error.position, 1);
    }
  }
}

/** Every worker waits here, and one at a time gets through. When that one ends or dies, the next takes over. */
async function drain() {
  const index = await openIndex(folder, { lockTimeout: Number.POSITIVE_INFINITY, signal });
  console.log('writing');
  try {
    while (!signal.aborted) {
      const { documents, end } = await readOutbox(index.metadata?.position ?? 0);
      if (documents.length === 0) await sleep(100);
      else {
        await addGoodOnes(index, documents);
        // The position is committed with the documents, so the next writer starts exactly where this one stopped.
        await index.commit({ metadata: { position: end } });
      }
    }
  } finally {
    await index.close({ commit: false });
  }
}

async function serve() {
  const index = await openIndex(folder, {
    readOnly: true,
    autoRefresh: 100,
    lockTimeout: Number.POSITIVE_INFINITY,
    signal,
  });
  async function answer(request) {
    if (request.method !== 'POST')
      return index.search(new URL(request.url, 'http://localhost').searchParams.get('q') ?? '');
    const line = `${JSON.stringify(await json(request))}\n`;
    if (Buffer.byteLength(line) > BATCH_BYTES) throw new Error('The document is too large');
    // In one write, so that the lines of several requests cannot interleave.
    await outboxFile.write(line);
    await outboxFile.datasync();
    return {};
  }
  const server = createServer((request, response) =>
    answer(request).then(
      (result) => response.setHeader('content-type', 'application/json').end(JSON.stringify(result)),
      (error) => response.writeHead(400, { 'content-type': 'text/plain' }).end(error.message),
    ),
  );
  server.on('close', () => Promise.all([index.close(), outboxFile.close()]));
  server.listen({ port: process.env.PORT ?? 0, host: '127.0.0.1', signal }, () =>
    console.log(`http://127.0.0.1:${server.address().port}/`),
  );
}

await Promise.all([drain(), serve()]).catch((error) => {
  if (error !== signal.reason) throw error;
});
