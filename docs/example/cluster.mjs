// One writer and two readers: `node docs/example/cluster.mjs FOLDER`. Each line of stdin becomes a document, and
// GET /?q=words searches. SIGTERM commits and stops.
import cluster from 'node:cluster';
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { openIndex } from 'numen-search';

const folder = process.argv[2];

if (cluster.isPrimary) {
  // Opened before the workers start, so that they find an index.
  const index = await openIndex(folder, { autoCommit: 200, lockTimeout: 10_000 });
  for (let worker = 0; worker < 2; worker++) cluster.fork();
  cluster.once('listening', (_, { port }) => console.log(`http://127.0.0.1:${port}/`));
  const lines = createInterface(process.stdin).on('line', (text) =>
    index.add({ id: randomUUID(), text }).catch(console.error),
  );
  process.once('SIGTERM', async () => {
    lines.close();
    cluster.disconnect();
    await index.close();
  });
} else {
  const index = await openIndex(folder, { readOnly: true, autoRefresh: 200 });
  const answer = async (request) => index.search(new URL(request.url, 'http://localhost').searchParams.get('q') ?? '');
  createServer((request, response) =>
    answer(request).then(
      (result) => response.setHeader('content-type', 'application/json').end(JSON.stringify(result)),
      (error) => response.writeHead(400, { 'content-type': 'text/plain' }).end(error.message),
    ),
  ).listen(process.env.PORT ?? 3000, '127.0.0.1');
}
