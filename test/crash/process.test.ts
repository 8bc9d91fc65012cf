import { describe, expect, it } from 'vitest';
import { openIndex } from '../../src/index.js';
import { ENGINES } from '../support/engines.js';
import { temporaryFolder } from '../support/index.js';
import { canUnshare, runScript } from '../support/processes.js';

async function exitAfter(code, options = {}) {
  const folder = temporaryFolder();
  const open = `const index = await openIndex(${JSON.stringify(folder)}, ${JSON.stringify(options)});`;
  const { status, stderr } = runScript(`${open} await index.add({ id: 1 }); await index.add({ id: 2 }); ${code}`);
  await using index = await openIndex(folder);
  return { status, warnings: stderr.match(/never committed/g)?.length ?? 0, size: index.size };
}

it('lets the process exit when idle, with one warning for uncommitted writes', async () => {
  expect(await exitAfter('')).toEqual({ status: 0, warnings: 1, size: 0 });
});

it('keeps the process alive for a pending commit', async () => {
  expect(await exitAfter('index.commit();')).toEqual({ status: 0, warnings: 0, size: 2 });
  expect(await exitAfter('', { autoCommit: 100 })).toEqual({ status: 0, warnings: 0, size: 2 });
});

describe.runIf(canUnshare('-m')).each(ENGINES)('on a mount of its own, %s', (engine) => {
  const mounted = (mount, folder, code) =>
    runScript(`const folder = ${JSON.stringify(folder)};\n${code}`, {
      env: { NUMEN_ENGINE: engine },
      launcher: ['unshare', '-r', '-m', 'sh', '-c', `${mount} && exec "$@"`, folder],
    });

  it('survives a full disk, and commits once there is room', () => {
    const { stdout, stderr } = mounted(
      'mount -t tmpfs -o size=2m none "$0"',
      temporaryFolder(),
      `const fs = await import('node:fs');
       const index = await openIndex(folder + '/index');
       const committed = async () => (await openIndex(folder + '/index', { readOnly: true })).size;
       await index.add({ id: 'first' });
       await index.commit();
       fs.writeFileSync(folder + '/ballast', Buffer.alloc(1900 * 1024));
       await index.add(Array.from({ length: 3000 }, (_, id) => ({ id, text: 'entry ' + id * 7919 })));
       const error = await index.commit().catch((failure) => failure);
       console.log(error.code, error.cause.code, await committed());
       fs.rmSync(folder + '/ballast');
       await index.close();
       console.log(await committed());`,
    );
    expect(stdout + stderr).toBe('IO_ERROR ENOSPC 1\n3001\n');
  });

  it('reads from a read-only mount', async () => {
    const folder = temporaryFolder();
    const index = await openIndex(folder);
    await index.add({ id: 1, text: 'frozen' });
    await index.close();
    const { stdout, stderr } = mounted(
      'mount --bind -o ro "$0" "$0"',
      folder,
      `const reader = await openIndex(folder, { readOnly: true });
       console.log((await reader.search('frozen')).hits[0].id, await openIndex(folder).catch((error) => error.cause.code));`,
    );
    expect(stdout + stderr).toBe('1 EROFS\n');
  });
});
