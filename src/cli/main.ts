#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError } from 'commander';
import { messageOf, NumenError, systemCode } from '../errors.js';
import { packageRoot } from '../platform/package-root.js';
import { printMessage } from './output.js';
import { defineSearch } from './search.js';

const [FAILURE, WRONG_USAGE] = [1, 2];

function complain(message: string): void {
  printMessage(message.trim().replace(/^error: /, ''));
}

const program = new Command('numen')
  .description('Index and search text with NUMEN')
  .version(JSON.parse(readFileSync(join(packageRoot(), 'package.json'), 'utf8')).version)
  .configureOutput({ outputError: complain })
  .exitOverride();

async function run(): Promise<void> {
  // Loading the other commands would take as long as a search does.
  const commands = process.argv[2] === 'search' ? [defineSearch] : (await import('./commands.js')).COMMANDS;
  for (const define of commands) define(program).option('--json', 'print JSON');
  await program.parseAsync();
}

// A reader such as `head` that has seen enough is no failure.
process.stdout.on('error', (error) => process.exit(systemCode(error) === 'EPIPE' ? 0 : FAILURE));

run().catch((error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else {
    complain(messageOf(error));
    const isUsage = error instanceof NumenError && (error.code === 'INVALID_OPTION' || error.code === 'INVALID_QUERY');
    process.exitCode = isUsage ? WRONG_USAGE : FAILURE;
  }
});
