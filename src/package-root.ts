// This file lies one level below the package's folder, both as source and in the bundles.
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export function packageRoot(): string {
  return dirname(typeof __dirname === 'string' ? __dirname : dirname(fileURLToPath(import.meta.url)));
}

export function addonPath(platform: string): string {
  // A file tracer can follow the first form, and so copies the addons with the code.
  if (typeof __dirname === 'string') return resolve(`${__dirname}/../prebuilds/${platform}/numen.node`);
  return join(packageRoot(), 'prebuilds', platform, 'numen.node');
}
