import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export function packageRoot(): string {
  const folder = typeof __dirname === 'string' ? __dirname : dirname(fileURLToPath(import.meta.url));
  // The bundles lie one level below the package's folder, and this file, as source, two.
  return folder.endsWith(join('src', 'platform')) ? resolve(folder, '../..') : dirname(folder);
}

export function addonPath(platform: string): string {
  // A file tracer can follow the first form, and so copies the addons with the code.
  if (typeof __dirname === 'string' && dirname(__dirname) === packageRoot())
    return resolve(`${__dirname}/../prebuilds/${platform}/numen.node`);
  return join(packageRoot(), 'prebuilds', platform, 'numen.node');
}
