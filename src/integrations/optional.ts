// A package may hold two copies of itself, one for `import` and one for `require`, each with its own classes and
// settings. The copy that counts is the one that the program has.
import { createRequire } from 'node:module';
import { NumenError, systemCode } from '../errors.js';

/** Undefined where this file has been bundled as CommonJS. */
const moduleUrl: string | undefined = import.meta.url;
const requireHere = (): NodeJS.Require => createRequire(moduleUrl ?? __filename);

/** The file that `require` loads for a module of an optional peer dependency. */
export function resolveOptional(packageName: string, subpath = ''): string {
  try {
    return requireHere().resolve(packageName + subpath);
  } catch (cause) {
    if (systemCode(cause) !== 'MODULE_NOT_FOUND') throw cause;
    throw new NumenError('DEPENDENCY_MISSING', `This needs ${packageName}. Run: npm install ${packageName}`, { cause });
  }
}

/** Loads the CommonJS copy of a module of an optional peer dependency. */
export function requireOptional<Module>(packageName: string, subpath = ''): Module {
  return requireHere()(resolveOptional(packageName, subpath));
}

/** Loads the copy that is of the same kind as the running entry. */
export async function loadOptional<Module>(packageName: string, subpath = ''): Promise<Module> {
  if (moduleUrl === undefined) return requireOptional(packageName, subpath);
  const commonJsFile = resolveOptional(packageName, subpath);
  const specifier = packageName + subpath;
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
  } catch (error) {
    if (systemCode(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
    // Only `require` looks in NODE_PATH.
    return requireHere()(commonJsFile);
  }
}
