import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { vi } from 'vitest';

/** Smaller than a disk's, so that the short commits of a test span several. */
const SECTOR = 128;

/** What a file could hold after a power cut: any of the sectors that were written since its last sync. */
function tornForms({ synced, written = synced }) {
  const changed = [];
  for (let at = 0; at < written.length; at += SECTOR) {
    const sector = written.subarray(at, at + SECTOR);
    if (!sector.equals(synced.subarray(at, at + SECTOR)) && sector.some(Boolean)) changed.push(at);
  }
  const withOnly = (sectors) => {
    const bytes = Buffer.concat([synced], written.length);
    for (const at of sectors) written.copy(bytes, at, at, at + SECTOR);
    return bytes;
  };
  const some = changed.length > 0 ? [changed, changed.slice(1), changed.slice(0, -1), changed.toSpliced(1, 1)] : [];
  return [synced, ...some.map(withOnly)];
}

/**
 * Stands between an index and the files that it opens from now on. It can fail any one call, and it knows what a power cut
 * could leave: of a new file only the bytes that were synced, of a log any sectors since, and of the names only those
 * synced with the folder, plus any of the rest.
 */
export class SimulatedDisk {
  calls = [];
  /** Runs before each call, and fails it by throwing. */
  beforeCall = () => undefined;
  #names = new Map();
  #syncedNames;
  #unsyncedChanges = [];
  #spies = [];

  constructor(folder) {
    for (const name of readdirSync(folder).filter((name) => !name.endsWith('.lock'))) {
      this.#names.set(name, { synced: readFileSync(join(folder, name)) });
    }
    this.#syncedNames = new Map(this.#names);
    this.#watch(fs, 'unlink', (_, path) => this.#change((names) => names.delete(basename(path))));
    this.#watch(fs, 'rename', (_, from, to) => {
      const file = this.#names.get(basename(from));
      this.#change((names) => names.set(basename(to), file).delete(basename(from)));
    });
    const open = fs.open.bind(fs);
    const watchedOpen = async (path, flags) => {
      if (path !== folder && (flags === 'r' || dirname(path) !== folder)) return open(path, flags);
      this.#note('open');
      const handle = await open(path, flags);
      if (path === folder) this.#openedFolder(handle);
      else this.#openedFile(handle, path, flags);
      return handle;
    };
    this.#spies.push(vi.spyOn(fs, 'open').mockImplementation(watchedOpen));
  }

  /** Writes each state that a power cut could leave now into a new folder under `parent`, and lists the folders. */
  afterPowerCut(parent) {
    const changes = this.#unsyncedChanges;
    const survivors = [[], changes, ...changes.flatMap((one) => [[one], changes.filter((other) => other !== one)])];
    const states = new Map();
    for (const lasting of survivors) {
      const names = new Map(this.#syncedNames);
      for (const change of lasting) change(names);
      states.set([...names].map(([name, { synced }]) => `${name} ${synced.toString('latin1', 0, 24)}`).join(), names);
    }
    const images = [...states.values()].flatMap((names) => {
      const files = [...names].map(([name, file]) => [name, tornForms(file)]);
      const most = Math.max(...files.map(([, forms]) => forms.length));
      return Array.from({ length: most }, (_, at) => files.map(([name, forms]) => [name, forms[at] ?? forms[0]]));
    });
    return images.map((files, at) => {
      const folder = join(parent, `${this.calls.length}-${at}`);
      mkdirSync(folder, { recursive: true });
      for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
      return folder;
    });
  }

  remove() {
    for (const spy of this.#spies) spy.mockRestore();
    this.beforeCall = () => undefined;
  }

  #openedFolder(handle) {
    this.#watch(handle, 'sync', () => {
      this.#syncedNames = new Map(this.#names);
      this.#unsyncedChanges = [];
    });
  }

  #openedFile(handle, path, flags) {
    const file = flags === 'w' ? { synced: Buffer.alloc(0) } : this.#names.get(basename(path));
    if (flags === 'w') this.#change((names) => names.set(basename(path), file));
    this.#watch(handle, 'write', () => {
      if (flags !== 'w') file.written = readFileSync(path);
    });
    // A failed close still frees the descriptor.
    const close = handle.close.bind(handle);
    handle.close = () => close().then(() => this.#note('close'));
    for (const method of ['sync', 'datasync']) {
      this.#watch(handle, method, () => {
        file.synced = readFileSync(path);
        file.written = undefined;
      });
    }
  }

  #change(change) {
    change(this.#names);
    this.#unsyncedChanges.push(change);
  }

  #note(method) {
    this.calls.push(method);
    this.beforeCall(this.calls.length, method);
  }

  #watch(target, method, after = () => undefined) {
    const real = target[method].bind(target);
    const watched = async (...args) => {
      this.#note(method);
      const result = await real(...args);
      after(result, ...args);
      return result;
    };
    this.#spies.push(vi.spyOn(target, method).mockImplementation(watched));
  }
}
