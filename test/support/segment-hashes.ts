import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openIndex } from '../../src/index.js';
import { temporaryFolder } from './index.js';

/** A hash of each segment file that these documents give. */
export async function segmentsOf(list, settings) {
  const folder = temporaryFolder();
  const index = await openIndex(folder, settings);
  await index.add(list);
  await index.close();
  return segmentHashesIn(folder);
}

export function segmentHashesIn(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.segment'));
  return names.map((name) =>
    createHash('sha256')
      .update(readFileSync(join(folder, name)))
      .digest('hex'),
  );
}
