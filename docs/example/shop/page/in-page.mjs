import { importIndex } from 'numen-search';
import { createSearchClient } from 'numen-search/instantsearch';
import { RULES } from '../rules.mjs';
import { startShop } from './shop.mjs';

startShop(async () => {
  const response = await fetch('products.numen', { signal: AbortSignal.timeout(30_000) });
  return createSearchClient({ products: await importIndex(await response.arrayBuffer()) }, RULES);
});
