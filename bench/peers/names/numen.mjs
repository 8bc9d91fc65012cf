import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { numenLookup } from '../../name-lookup.mjs';

const { NUMEN_BUILD } = process.env;
const { createIndex } = await import(
  NUMEN_BUILD ? pathToFileURL(join(NUMEN_BUILD, 'index.js')) : '../../../dist/index.js'
);

export const version = () => NUMEN_BUILD || 'this build';

export async function build(records) {
  const lookup = await numenLookup(createIndex, records);
  const empty = createIndex({ filterable: { popularity: 'number' } });
  // A build from before `boost` refuses the option, and so has no way to rank by popularity.
  const failure = await empty.search('', { boost: { popularity: 1 } }).catch((error) => error);
  await empty.close();
  return failure.code === 'INVALID_OPTION' ? { ...lookup, popularity: undefined } : lookup;
}
