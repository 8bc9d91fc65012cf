// An MCP server on stdin and stdout, through the optional official SDK. Everything else must go to stderr.
import type * as ServerModule from '@modelcontextprotocol/sdk/server/index.js';
import type * as StdioModule from '@modelcontextprotocol/sdk/server/stdio.js';
import type * as Types from '@modelcontextprotocol/sdk/types.js';
import type { Command } from 'commander';
import { invalidOption, NumenError } from '../errors.js';
import { openIndex } from '../index.js';
import { requireOptional } from '../integrations/optional.js';
import { repeatable } from './arguments.js';
import { hasIndex } from './first-run.js';
import type { Flags } from './index-run.js';
import { interruptibly } from './interruption.js';
import { CALLS, TOOLS } from './mcp-tools.js';
import { printMessage } from './output.js';
import { Watcher } from './watcher.js';

const SDK = '@modelcontextprotocol/sdk';

async function serve(
  { index: path, watch }: { index: string; watch?: string[] },
  version: string,
  interrupted: AbortSignal,
): Promise<void> {
  const { Server } = requireOptional<typeof ServerModule>(SDK, '/server/index.js');
  const { StdioServerTransport } = requireOptional<typeof StdioModule>(SDK, '/server/stdio.js');
  const { CallToolRequestSchema, ListToolsRequestSchema } = requireOptional<typeof Types>(SDK, '/types.js');
  const ended = new AbortController();
  const signal = AbortSignal.any([interrupted, ended.signal]);
  const flags = { index: path, passages: !hasIndex(path), store: true, ignore: true } as Flags;
  const watching =
    watch && Watcher.start(watch, flags, signal, ({ skipped }) => skipped.problems.forEach(printMessage));
  // A client does not wait long for its greeting, so a first run goes on behind it.
  const opening = Promise.resolve(watching).then(() => openIndex(path, { readOnly: true }));
  if (!watch) await opening;

  const server = new Server({ name: 'numen', version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: given } }) => {
    try {
      const [call, index] = [CALLS.get(name), await opening];
      if (!call) throw invalidOption(`There is no tool ${name}`);
      await (await watching)?.upToDate;
      await index.refresh();
      return { content: [{ type: 'text', text: JSON.stringify(await call(index, given)) }] };
    } catch (error) {
      if (!(error instanceof NumenError)) throw error;
      return { content: [{ type: 'text', text: error.message }], isError: true };
    }
  });
  const stopped = new Promise((stop) => signal.addEventListener('abort', stop));
  process.stdin.once('end', () => ended.abort());
  try {
    const [, index] = await Promise.all([server.connect(new StdioServerTransport()), opening]);
    await Promise.all([stopped, (await watching)?.stopped]);
    await index.close();
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await server.close();
  }
}

export function defineMcp(program: Command): Command {
  return program
    .command('mcp')
    .description('serve the tools search and get to a coding agent, on stdin and stdout')
    .requiredOption('--index <folder>', 'the index')
    .option(
      '--watch <folder>',
      'keep the index up to date with this folder, and make one of passages if there is none',
      repeatable,
    )
    .action((flags) => interruptibly((signal) => serve(flags, program.version() as string, signal)));
}
