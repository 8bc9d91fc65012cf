// Faults of what stands in front of a cluster, which a real node cannot be made to show.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client } from '@opensearch-project/opensearch';
import { AwsSigv4Signer } from '@opensearch-project/opensearch/aws';
import { expect, it, onTestFinished } from 'vitest';
import { openOpenSearchIndex } from '../../src/integrations/opensearch/open.js';
import { expectFailure } from '../support/index.js';

const PAGE = '<html><body>Sign in</body></html>';
const THROTTLED = '403 Request throttled due to too many requests /shop/_bulk';

/** An index on a server that keeps definitions and accepts every write, unless `fault` gives a status and a body. */
async function mockedIndex(clientOptions = {}) {
  const definitions = {};
  const mock = { fault: (_path) => undefined, bodies: [] };
  const answer = (method, path, body) => {
    const [, name, endpoint] = path.split('/');
    if (endpoint === '_bulk') {
      if (name === 'shop') mock.bodies.push(body);
      const lines = body.trimEnd().split('\n').map(JSON.parse);
      const actions = lines[0].delete ? lines : lines.filter((_, at) => at % 2 === 0);
      const items = actions.flatMap(Object.entries).map(([operation, { _id }]) => ({
        [operation]: { _id, status: 200, result: operation === 'delete' ? 'deleted' : 'created' },
      }));
      return [200, { items }];
    }
    if (method === 'PUT')
      definitions[name] = { ...JSON.parse(body), settings: { index: { number_of_shards: '1', uuid: name } } };
    return name in definitions
      ? [200, { [name]: definitions[name] }]
      : [404, { error: { type: 'index_not_found_exception' } }];
  };
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const [status, body] = mock.fault(request.url) ?? answer(request.method, request.url, sent);
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json' });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new Client({ node: `http://127.0.0.1:${server.address().port}`, ...clientOptions });
  onTestFinished(async () => {
    await client.close();
    server.close();
  });
  return Object.assign(mock, { index: await openOpenSearchIndex({ client, index: 'shop' }) });
}

const failure = (ids, message) => ({ code: 'BACKEND_ERROR', ids, message: expect.stringMatching(message) });

it.each([
  [200, PAGE, /not JSON/],
  [200, '', /not JSON/],
  [200, { hello: 'there' }, /lists no items/],
  [200, { items: [null] }, /could not write to shop/],
  [413, PAGE, /HTTP status 413\. Not/],
  [413, { Message: 'Request size exceeded 10485760 bytes' }, /413: Request size exceeded 10485760 bytes/],
  [403, { Message: 'User: anonymous is not authorized' }, /403: User: anonymous is not authorized/],
  [403, { message: 'The security token is expired' }, /403: The security token is expired/],
  [401, 'Unauthorized', /401: Unauthorized/],
])('rejects a write that is answered %i %j, with no retry', async (status, body, message) => {
  const mock = await mockedIndex();
  let requests = 0;
  mock.fault = (path) => (path === '/shop/_bulk' && ++requests ? [status, body] : undefined);
  await expect(mock.index.add([{ id: 1, text: 'lamp' }])).rejects.toMatchObject(failure([1], message));
  await expect(mock.index.remove(['a'])).rejects.toMatchObject(failure(['a'], message));
  expect(requests).toBe(2);
});

it("keeps Amazon's text when a read fails", async () => {
  const mock = await mockedIndex();
  mock.fault = () => [403, { Message: 'User: anonymous is not authorized' }];
  await expectFailure(() => mock.index.get(1), 'BACKEND_ERROR', /anonymous is not authorized/);
});

it.each([THROTTLED, { Message: THROTTLED }])('retries a write that is throttled with %j', async (body) => {
  const mock = await mockedIndex();
  const seen = new Set();
  mock.fault = (path) => (seen.has(path) ? undefined : seen.add(path) && [403, body]);
  expect(await mock.index.add([{ id: 1, text: 'lamp' }])).toEqual({ added: 1, replaced: 0, removed: 0 });
});

it('rejects a write for which the credentials cannot be refreshed, and takes the next', async () => {
  let callsLeft = Number.POSITIVE_INFINITY;
  const getCredentials = async () => {
    if (callsLeft-- <= 0) throw new Error('The session has expired');
    return { accessKeyId: 'made-up', secretAccessKey: 'made-up', expired: true };
  };
  const { index } = await mockedIndex(AwsSigv4Signer({ region: 'nowhere-1', getCredentials }));
  // A write reads the two definitions, files its words, and then sends its documents.
  for (const calls of [0, 2, 3]) {
    callsLeft = calls;
    await expect(index.add([{ id: 1, text: 'lamp' }])).rejects.toMatchObject(failure([1], /session has expired/));
  }
  callsLeft = Number.POSITIVE_INFINITY;
  expect(await index.add([{ id: 1, text: 'lamp' }])).toMatchObject({ added: 1 });
});

it('keeps each request within a mebibyte, and names only the ids of those that failed', async () => {
  const mock = await mockedIndex();
  const ids = Array.from({ length: 30_000 }, (_, at) => `${'é'.repeat(100)}${at}`);
  let requests = 0;
  mock.fault = (path) => (path === '/shop/_bulk' && ++requests === 2 ? [200, PAGE] : undefined);
  const error = await mock.index.remove(ids).catch((thrown) => thrown);
  const accepted = mock.bodies.join('').trimEnd().split('\n');
  expect([error.ids.length > 0, error.ids.length + accepted.length]).toEqual([true, ids.length]);
  expect(Math.max(...mock.bodies.map((body) => Buffer.byteLength(body)))).toBeLessThanOrEqual(2 ** 20);
});
