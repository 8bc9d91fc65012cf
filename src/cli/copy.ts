import { basename, resolve } from 'node:path';
import type * as OpenSearch from '@opensearch-project/opensearch';
import type { Command } from 'commander';
import { messageOf, NumenError } from '../errors.js';
import { openIndex } from '../index.js';
import { replyOf } from '../integrations/opensearch/cluster.js';
import { openOpenSearchIndex } from '../integrations/opensearch/open.js';
import { isThrottled } from '../integrations/opensearch/retries.js';
import { requireOptional } from '../integrations/optional.js';
import { integerFrom } from './arguments.js';
import { formatCount, printJson, withProgress } from './output.js';

interface Flags {
  index: string;
  to: string;
  shards?: number;
  replicas?: number;
  replace?: boolean;
  json?: boolean;
}

/** No message repeats the URL, since a mistaken one may hold a password. */
function targetOf({ to, index }: Flags, command: Command): { node: string; name: string } {
  const url = URL.parse(to);
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || (!url.username && to.includes('@')))
    command.error('--to must be a URL such as https://search.example:9200/products');
  if (url.username || url.password)
    command.error('--to must not hold credentials. Set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD');
  const steps = url.pathname.split('/').filter(Boolean);
  const name =
    steps.pop() ??
    basename(resolve(index), '.numen')
      .toLowerCase()
      .replace(/[^a-z0-9._-]+/g, '-');
  return { node: [url.origin, ...steps].join('/'), name };
}

async function run(flags: Flags, command: Command): Promise<void> {
  const { node, name } = targetOf(flags, command);
  const { OPENSEARCH_USERNAME: username, OPENSEARCH_PASSWORD: password = '' } = process.env;
  const { Client } = requireOptional<typeof OpenSearch>('@opensearch-project/opensearch');
  await using source = await openIndex(flags.index, { readOnly: true });
  const { store, embedder, profile, dimension: _paperOnly, ...options } = source.info().options;
  if (store !== true || embedder || profile !== 'text') {
    const problem =
      store !== true ? 'does not store whole documents' : embedder ? 'holds vectors' : `has the profile '${profile}'`;
    throw new NumenError('INDEX_MISMATCH', `${flags.index} cannot be copied to OpenSearch: it ${problem}`);
  }
  const client = new Client({ node, auth: username ? { username, password } : undefined });
  try {
    const target = await openOpenSearchIndex({
      ...options,
      store,
      client,
      index: name,
      shards: flags.shards,
      replicas: flags.replicas,
    });
    const result = await withProgress(source.size, (report) =>
      target.add(source.documents(), {
        replace: flags.replace ? 'all' : undefined,
        onProgress: ({ documents }) => report?.(documents, `${formatCount(documents)} documents`),
      }),
    );
    await target.close();
    if (flags.json) return printJson({ ...result, index: name });
    const [added, replaced, removed] = [result.added, result.replaced, result.removed].map(formatCount);
    console.log(`Added ${added}, replaced ${replaced}, removed ${removed}, in the index ${name}.`);
  } catch (error) {
    if (![401, 403].includes(replyOf(error).statusCode ?? 0) || isThrottled(error)) throw error;
    throw new NumenError('BACKEND_ERROR', `${messageOf(error)}. Check OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD`);
  } finally {
    await client.close();
  }
}

export function defineCopy(program: Command): Command {
  return program
    .command('copy')
    .description('copy an index that stores its documents to an OpenSearch cluster')
    .requiredOption('--index <folder>', 'the index to copy')
    .requiredOption('--to <url>', "the cluster, and the name of the index there (default: the folder's)")
    .option('--shards <number>', 'primary shards of a new index', integerFrom(1))
    .option('--replicas <number>', 'replicas of a new index', integerFrom(0))
    .option('--replace', 'then remove every document there that is not in this index')
    .addHelpText('after', '\nCredentials come from OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD.')
    .action(run);
}
