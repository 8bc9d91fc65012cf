import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ROOT } from '../support/processes.js';
import { workspace } from './workspace.js';

const FILES = { 'a.csv': 'id,title,price\n1,lamp,cheap\n' };

/** Resolves once the command has read more than a pipe holds. It then waits for input that never comes. */
async function startIndexing(cwd, ...flags) {
  const args = [`${ROOT}dist/cli.cjs`, 'index', '-', '--format', 'jsonl', '--index', 'idx', ...flags];
  const child = spawn(process.execPath, args, { cwd, stdio: ['pipe', 'ignore', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const rows = `{"title":"${'brass '.repeat(100)}","price":1}\n`.repeat(5000);
  await new Promise((resolve) => child.stdin.write(rows, resolve));
  return async (signal) => {
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
  };
}

it.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('takes other flags after %s ends a first run', async (signal) => {
  const { cwd, run, json } = workspace(FILES);
  const stop = await startIndexing(cwd, '--fields', 'price', '--filterable', 'price:number');
  expect(run(['index', 'a.csv']).stderr).toMatch(/Another writer/);
  await stop(signal);
  expect(existsSync(join(cwd, 'idx'))).toBe(signal === 'SIGKILL');
  expect(json('index', 'a.csv', '--fields', 'title')).toMatchObject({ added: 1, size: 1 });
  expect(json('info').index.options.filterable).toEqual({});
  expect(readdirSync(join(cwd, 'idx'))).not.toContain('first-run.unfinished');
});

it.each(['SIGINT', 'SIGKILL'])('keeps an index that is empty on purpose, when %s ends a run', async (signal) => {
  const { cwd, run } = workspace(FILES);
  await (await openIndex(join(cwd, 'idx'), { filterable: { price: 'number' } })).close();
  await (await startIndexing(cwd))(signal);
  expect(run(['index', 'a.csv']).stderr).toMatch(/"cheap".* is not a number/);
});

it('keeps the documents of a first run that was killed just after its commit', () => {
  const { cwd, json } = workspace({ ...FILES, 'b.csv': 'id,title\n2,rug\n' });
  json('index', 'a.csv');
  writeFileSync(join(cwd, 'idx/first-run.unfinished'), '');
  expect(json('index', 'b.csv')).toMatchObject({ added: 1, size: 2 });
});
