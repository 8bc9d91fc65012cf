import { createSearchClient } from 'numen-search/instantsearch';
import { startShop } from './shop.mjs';

startShop(createSearchClient('search'));
