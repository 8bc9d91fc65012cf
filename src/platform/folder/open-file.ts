import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** A file that is read at any position, on the calling thread. It stays readable if it is deleted meanwhile. */
export class OpenFile {
  private readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, 'r');
  }

  get size(): number {
    return fstatSync(this.descriptor).size;
  }

  /** Tells how many bytes there were. */
  read(target: Uint8Array, position: number): number {
    return readSync(this.descriptor, target, 0, target.length, position);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
