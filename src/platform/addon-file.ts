import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import { resolve, toNamespacedPath } from 'node:path';
import { messageOf } from '../errors.js';
import { addonPath } from './package-root.js';
import { platformName } from './platform-name.js';
import { environmentVariable } from './process.js';

const ELF_MACHINES: Record<string, number> = { x64: 62, arm64: 183 };

/** Linux kills a process that maps a short library, and says of one for another CPU that there is no such file. */
function flawOf(path: string): string | undefined {
  const descriptor = openSync(path, 'r');
  try {
    const header = Buffer.alloc(64);
    const length = readSync(descriptor, header);
    if (length < header.length) return 'truncated';
    if (header.toString('latin1', 0, 5) !== '\x7fELF\x02') return undefined;
    const machine = header.readUInt16LE(18);
    if (machine !== (ELF_MACHINES[process.arch] ?? machine)) return `built for another CPU than ${process.arch}`;
    const sectionTableEnd = Number(header.readBigUInt64LE(40)) + header.readUInt16LE(58) * header.readUInt16LE(60);
    return fstatSync(descriptor).size < sectionTableEnd ? 'truncated' : undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** Never throws: it gives the exports, or the reason why there are none. */
export function openAddon<Exports extends object>(): { exports: Exports } | { exports?: undefined; reason: string } {
  const platform = platformName();
  let path = 'numen.node';
  try {
    path = resolve(environmentVariable('NUMEN_ADDON') ?? addonPath(platform));
    if (!existsSync(path)) {
      return {
        reason: `The native addon for ${platform} is missing: there is no ${path}. If numen-search was bundled, mark it as external`,
      };
    }
    const flaw = flawOf(path);
    if (flaw) return { reason: `The native addon is ${flaw}: ${path}` };
    const module = { exports: {} as Exports };
    // Without the prefix, Windows loads nothing from a path of more than 260 characters.
    process.dlopen(module, toNamespacedPath(path));
    return module;
  } catch (error) {
    return { reason: `The native addon ${path} does not load on ${platform}: ${messageOf(error)}` };
  }
}
