import { createRequire } from 'node:module';
import { join } from 'node:path';
import { NumenError, systemCode } from '../errors.js';
import { packageRoot } from '../package-root.js';

/** Loads a module of an optional peer dependency. */
export function requireOptional<Module>(packageName: string, subpath = ''): Module {
  const require = createRequire(join(packageRoot(), 'package.json'));
  try {
    require.resolve(packageName + subpath);
  } catch (cause) {
    if (systemCode(cause) !== 'MODULE_NOT_FOUND') throw cause;
    throw new NumenError('DEPENDENCY_MISSING', `This needs ${packageName}. Run: npm install ${packageName}`, { cause });
  }
  return require(packageName + subpath);
}
