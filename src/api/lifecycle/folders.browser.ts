// There are no folders outside Node. See folders.ts.
import { invalidOption } from '../../errors.js';
import type { Lifecycle } from './lifecycle.js';

function refuse(): never {
  throw invalidOption(
    'An index in a folder needs Node. Here, call importIndex with the bytes from export() or numen export, or createIndex',
  );
}

export const checkPath: (path: unknown) => string = refuse;
export const openInFolder: (...given: unknown[]) => Promise<Lifecycle> = refuse;
export const writeBackup: (...given: unknown[]) => Promise<void> = refuse;
