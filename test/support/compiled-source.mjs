// Vitest reads every import of a module through a getter, which makes hot loops several times slower than they ship.
// So the source is compiled file by file, and Node loads it as it is. Tests still import from `src`.
import { readdirSync, rmSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { isStale, ROOT } from '../../scripts/addon.mjs';

/** As deep in the package as `src` is, so that the addon is found from both. */
const COMPILED = `${ROOT}build-src`.replaceAll('\\', '/');

if (isStale(`${COMPILED}/index.js`, ['src'])) {
  const sources = readdirSync(`${ROOT}src`, { recursive: true }).filter((name) => name.endsWith('.ts'));
  rmSync(COMPILED, { recursive: true, force: true });
  buildSync({
    entryPoints: sources.map((name) => `${ROOT}src/${name}`),
    outdir: COMPILED,
    target: 'node20',
    sourcemap: 'inline',
  });
}

/** Options for a vitest project. */
export const compiledSource = {
  alias: [{ find: /^(\.\.\/)+src\//, replacement: `${COMPILED}/` }],
  server: { deps: { external: [/\/build-src\//] } },
};
