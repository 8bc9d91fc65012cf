import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inPage = (name) => fileURLToPath(new URL(`page/${name}`, import.meta.url));

/** The bytes of the page's files, by name. `entry` is the script that chooses where searches go. */
export async function pageFiles(entry) {
  const { outputFiles } = await build({
    entryPoints: [inPage(entry)],
    bundle: true,
    format: 'esm',
    minify: true,
    write: false,
  });
  return new Map([
    ['index.html', readFileSync(inPage('index.html'))],
    ['shop.css', readFileSync(inPage('shop.css'))],
    ['shop.js', outputFiles[0].contents],
  ]);
}
