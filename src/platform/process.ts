import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Undefined if it is not set, or is empty. */
export const environmentVariable = (name: string): string | undefined => process.env[name] || undefined;

/** For a failure in the background, which no caller is waiting to hear of. */
export const warn = (message: string): void => process.emitWarning(message, 'NumenWarning');

/** Undefined unless it is a path or a file URL. */
export function absolutePath(path: unknown): string | undefined {
  try {
    const isUrl = path instanceof URL || (typeof path === 'string' && path.startsWith('file:'));
    const text = isUrl ? fileURLToPath(path) : path;
    return typeof text === 'string' && text !== '' && !text.includes('\0') ? resolve(text) : undefined;
  } catch {
    return undefined;
  }
}
