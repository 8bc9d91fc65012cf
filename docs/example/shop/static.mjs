// The shop as static files, searched in the page: `node docs/example/shop/static.mjs FOLDER [products.json]`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexProducts } from './catalogue.mjs';
import { pageFiles } from './page-files.mjs';

const [folder = 'shop', productsFile] = process.argv.slice(2);

const files = await pageFiles('in-page.mjs');
files.set('products.numen', await (await indexProducts(productsFile)).export());
mkdirSync(folder, { recursive: true });
for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
console.log(`Serve ${folder} with any web server.`);
