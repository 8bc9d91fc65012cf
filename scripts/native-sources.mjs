// Prints the C++ sources of the addon. node-gyp and CMake both build from this list.
import { readdirSync } from 'node:fs';

const files = readdirSync(new URL('../native', import.meta.url), { recursive: true });
for (const file of files.filter((name) => name.endsWith('.cc')).sort())
  console.log(`native/${file.replaceAll('\\', '/')}`);
