import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The package's folder. This file lies one level below it, both as source and in the bundle. */
export function packageRoot(): string {
  return dirname(typeof __dirname === 'string' ? __dirname : dirname(fileURLToPath(import.meta.url)));
}
