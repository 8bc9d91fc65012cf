// Bundles each entry as CommonJS, with a thin ES module beside it, so that `import` and `require` share one copy.
import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';

import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const OPTIONS = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  packages: 'external',
  // `import.meta` is read only where `__dirname` is missing.
  logOverride: { 'empty-import-meta': 'silent' },
};

/** The other entries take the index and the error class from the main one. */
const shareMain = {
  name: 'share-main',
  setup(bundler) {
    bundler.onResolve({ filter: /index\.js$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path) === resolve('src/index.js') ? { path: './index.cjs', external: true } : undefined,
    );
    bundler.onLoad({ filter: /src[\\/]numen-error\.ts$/ }, () => ({
      contents: "export { NumenError } from './index.js';",
    }));
  },
};

async function bundleLibrary(name, entry, plugins) {
  await build({ ...OPTIONS, entryPoints: [entry], outfile: `dist/${name}.cjs`, plugins });
  const { metafile } = await build({ ...OPTIONS, entryPoints: [entry], format: 'esm', write: false, metafile: true });
  const names = Object.values(metafile.outputs)[0].exports;
  writeFileSync(`dist/${name}.js`, `export { ${names.join(', ')} } from './${name}.cjs';\n`);
}

rmSync('dist', { recursive: true, force: true });
await bundleLibrary('index', 'src/index.ts', []);
await bundleLibrary('evaluation', 'src/evaluation/index.ts', [shareMain]);
for (const name of ['neural', 'langchain']) await bundleLibrary(name, `src/integrations/${name}.ts`, [shareMain]);
const declarations = [
  '--declaration',
  '--emitDeclarationOnly',
  '--stripInternal',
  '--noCheck',
  '--outDir',
  'dist/types',
];
if (
  spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', ...declarations], { stdio: 'inherit' }).status !== 0
)
  process.exit(1);
// Last, since its date says that the whole build is fresh.
await build({ ...OPTIONS, entryPoints: ['src/cli/main.ts'], outfile: 'dist/cli.cjs', plugins: [shareMain] });
