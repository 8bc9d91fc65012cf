import { importIndex } from 'numen-search';
import { createSearchClient } from 'numen-search/instantsearch';
import { RULES } from '../rules.mjs';
import { showFailure, startShop } from './shop.mjs';

try {
  const response = await fetch('products.numen');
  const products = await importIndex(await response.arrayBuffer());
  startShop(createSearchClient({ products }, RULES));
} catch (error) {
  console.error(error);
  showFailure(() => location.reload());
}
