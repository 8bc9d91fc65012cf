/** Nothing opens a file outside Node, since no index has a folder there. */
export class OpenFile {
  readonly size = 0;

  constructor(path: string) {
    throw new Error(`There is no file system, and so no ${path}`);
  }

  read(_target: Uint8Array, _position: number): number {
    return 0;
  }

  close(): void {
    // It was never open.
  }
}
