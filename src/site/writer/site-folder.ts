import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { invalidOption, ioError } from '../../errors.js';
import { packageRoot } from '../../platform/package-root.js';
import { ENTRY_FILE, SITE_FORMAT, type SiteManifest } from '../format.js';

const SCRIPT = 'search.js';
/** The pieces gather here, until their content gives the build its name. */
const UNFINISHED = 'unfinished';
const BUILD_FOLDER = /^[0-9a-f]{16}$/;
/** A third quicker than the defaults, for under 2% more bytes. */
const FOR_SMALL_PIECES = { level: 4, memLevel: 6, windowBits: 14 };

/** The folder `numen/`, while a build is written into it. */
export class SiteFolder {
  files = 0;
  bytes = 0;
  private readonly hash = createHash('sha256').update(String(SITE_FORMAT));
  private readonly unfinished: string;

  constructor(private readonly folder: string) {
    this.unfinished = join(folder, UNFINISHED);
    if (existsSync(join(folder, SCRIPT)) && !existsSync(join(folder, ENTRY_FILE)))
      throw invalidOption(`${folder} has a ${SCRIPT} of its own, which the index would replace. Move it`);
  }

  readonly addPiece = (name: string, json: string): void =>
    this.writing(() => {
      if (this.files++ === 0) {
        rmSync(this.unfinished, { recursive: true, force: true });
        mkdirSync(this.unfinished, { recursive: true });
      }
      const bytes = gzipSync(`["${name}",${json}]`, FOR_SMALL_PIECES);
      this.hash.update(bytes);
      this.bytes += bytes.length;
      writeFileSync(`${this.unfinished}/${name}`, bytes);
    });

  /** The entry goes after the pieces, so that it never names one that is not there. */
  finish(manifest: Omit<SiteManifest, 'build'>): void {
    const [{ folder }, build] = [this, this.hash.digest('hex').slice(0, 16)];
    this.writing(() => {
      rmSync(join(folder, build), { recursive: true, force: true });
      renameSync(this.unfinished, join(folder, build));
      writeFileSync(join(folder, `${ENTRY_FILE}.next`), gzipSync(JSON.stringify({ ...manifest, build })));
      renameSync(join(folder, `${ENTRY_FILE}.next`), join(folder, ENTRY_FILE));
      copyFileSync(join(packageRoot(), 'dist/browser/search-box.js'), join(folder, SCRIPT));
      copyFileSync(join(packageRoot(), 'dist/browser/NOTICE.txt'), join(folder, 'NOTICE.txt'));
      // An old piece may hold a page that has been withdrawn.
      for (const name of readdirSync(folder))
        if (BUILD_FOLDER.test(name) && name !== build) rmSync(join(folder, name), { recursive: true });
    });
  }

  private writing(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw ioError(`write ${this.folder}`, error);
    }
  }
}
