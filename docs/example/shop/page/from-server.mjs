import { createSearchClient } from 'numen-search/instantsearch';
import { startShop } from './shop.mjs';

startShop(async () => createSearchClient('search'));
