import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import { basename, join } from 'node:path';
import { vi } from 'vitest';

/**
 * Stands between an index and its folder. It can fail any one call, and it knows what a power cut could leave: of each
 * file only the bytes that were synced, and of the names only those synced with the folder, plus any of the rest.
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
    this.#watch(fs, 'stat');
    this.#watch(fs, 'unlink', (_, path) => this.#change((names) => names.delete(basename(path))));
    this.#watch(fs, 'rename', (_, from, to) => {
      const file = this.#names.get(basename(from));
      this.#change((names) => names.set(basename(to), file).delete(basename(from)));
    });
    this.#watch(fs, 'open', (handle, path) =>
      path === folder ? this.#openedFolder(handle) : this.#openedFile(handle, path),
    );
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
    return [...states.values()].map((names, at) => {
      const folder = join(parent, `${this.calls.length}-${at}`);
      mkdirSync(folder, { recursive: true });
      for (const [name, { synced }] of names) writeFileSync(join(folder, name), synced);
      return folder;
    });
  }

  remove() {
    for (const spy of this.#spies) spy.mockRestore();
  }

  #openedFolder(handle) {
    this.#watch(handle, 'sync', () => {
      this.#syncedNames = new Map(this.#names);
      this.#unsyncedChanges = [];
    });
  }

  #openedFile(handle, path) {
    const file = { synced: Buffer.alloc(0) };
    this.#change((names) => names.set(basename(path), file));
    this.#watch(handle, 'write');
    // A failed close still frees the descriptor.
    const close = handle.close.bind(handle);
    handle.close = () => close().then(() => this.#note('close'));
    this.#watch(handle, 'sync', () => {
      file.synced = readFileSync(path);
    });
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
