// Prints the C++ sources of the addon. node-gyp, CMake and zig all build from this list.
// All but the kernels go in a few large units, which compile several times faster and let calls between files be
// inlined. The kernels stay apart, since they use the same names.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { ROOT } from './addon.mjs';

const UNITS = [
  ['platform', 'analysis', 'segment', 'format_1'],
  ['words', 'search'],
  ['vectors', 'store', 'binding'],
];

process.chdir(ROOT);
const sources = readdirSync('native', { recursive: true })
  .filter((name) => name.endsWith('.cc'))
  .map((name) => name.replaceAll('\\', '/'))
  .sort();
const sourcesIn = (folder) => sources.filter((name) => name.startsWith(`${folder}/`));

mkdirSync('build-units', { recursive: true });
for (const folders of UNITS) {
  const path = `build-units/${folders.join('-')}.cc`;
  const includes = folders.flatMap(sourcesIn).map((name) => `#include "${name}"\n`);
  writeFileSync(path, includes.join(''));
  console.log(path);
}
for (const name of sourcesIn('kernels')) console.log(`native/${name}`);
