import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { expectFailure, temporaryFolder } from '../support/index.js';

const FOR_EVER = { lockTimeout: Number.POSITIVE_INFINITY };

it('says when this very process holds the lock, by any path', async () => {
  const folder = temporaryFolder();
  await using _index = await openIndex(folder);
  await expectFailure(() => openIndex(`${folder}/.`), 'INDEX_LOCKED', /This process has .* open for writing already/);
});

it('waits for the lock until a signal ends the wait', async () => {
  const folder = temporaryFolder();
  const first = await openIndex(folder);
  const giving = new AbortController();
  const [given, patient] = [openIndex(folder, { ...FOR_EVER, signal: giving.signal }), openIndex(folder, FOR_EVER)];
  await sleep(30);
  giving.abort('enough');
  await expect(given).rejects.toBe('enough');
  await first.add({ id: 1 });
  await first.close();
  await using second = await patient;
  expect(second.size).toBe(1);
});

it('has a reader wait for the index to appear, and write nothing meanwhile', async () => {
  const folder = join(temporaryFolder(), 'later');
  const waiting = openIndex(folder, { readOnly: true, ...FOR_EVER });
  await expectFailure(() => openIndex(folder, { readOnly: true, lockTimeout: 30 }), 'INDEX_NOT_FOUND');
  await expect(
    openIndex(folder, { readOnly: true, ...FOR_EVER, signal: AbortSignal.timeout(10) }),
  ).rejects.toMatchObject({ name: 'TimeoutError' });
  await expect(openIndex(folder, { signal: AbortSignal.abort('no') })).rejects.toBe('no');
  expect(existsSync(folder)).toBe(false);
  await using _writer = await openIndex(folder, { fields: { sha: { tolerate: false, html: true } } });
  await using reader = await waiting;
  expect(reader.info().options.fields).toEqual({
    sha: { weight: 1, tolerate: { typos: false, forms: false, inside: false }, html: true },
  });
});
