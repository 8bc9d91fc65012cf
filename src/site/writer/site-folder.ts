import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { invalidOption, ioError } from '../../errors.js';
import { packageRoot } from '../../platform/package-root.js';
import { mapConcurrently } from '../../scheduling/map-concurrently.js';
import { ENTRY_FILE, type SiteManifest } from '../format.js';

const SCRIPT = 'search.js';
const BUILD_FOLDER = /^[0-9a-f]{16}$/;
const WRITTEN_AT_ONCE = 8;

/** The entry goes last, so that it never names a piece that is not there. Gives the bytes of the pieces. */
export async function writeSite(
  folder: string,
  manifest: SiteManifest,
  pieces: ReadonlyMap<string, string>,
): Promise<number> {
  const earlier = existsSync(folder) ? readdirSync(folder) : [];
  if (earlier.includes(SCRIPT) && !earlier.includes(ENTRY_FILE))
    throw invalidOption(`${folder} has a ${SCRIPT} of its own, which the index would replace. Move it`);
  try {
    mkdirSync(join(folder, manifest.build), { recursive: true });
    const lengths = await mapConcurrently([...pieces], WRITTEN_AT_ONCE, async ([name, json]) => {
      const path = `${manifest.build}/${name}`;
      const bytes = await promisify(gzip)(`["${path}",${json}]`);
      await writeFile(join(folder, path), bytes);
      return bytes.length;
    });
    writeFileSync(join(folder, `${ENTRY_FILE}.next`), gzipSync(JSON.stringify(manifest)));
    renameSync(join(folder, `${ENTRY_FILE}.next`), join(folder, ENTRY_FILE));
    copyFileSync(join(packageRoot(), 'dist/browser/search-box.js'), join(folder, SCRIPT));
    copyFileSync(join(packageRoot(), 'NOTICE'), join(folder, 'NOTICE.txt'));
    // An old piece may hold a page that has been withdrawn.
    for (const name of earlier)
      if (BUILD_FOLDER.test(name) && name !== manifest.build) rmSync(join(folder, name), { recursive: true });
    return lengths.reduce((sum, length) => sum + length, 0);
  } catch (error) {
    throw ioError(`write ${folder}`, error);
  }
}
