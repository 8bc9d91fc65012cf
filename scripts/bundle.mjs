// Bundles each entry three ways. Node loads the CommonJS one, by `import` too through a thin module, so that both share
// one copy. Bundlers take a real ES module, by the `module` condition: theirs cannot hold a `require` of Node's own.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const ENTRIES = {
  index: 'src/index.ts',
  evaluation: 'src/evaluation/index.ts',
  neural: 'src/integrations/neural.ts',
  langchain: 'src/integrations/langchain.ts',
  opensearch: 'src/integrations/opensearch/open.ts',
};

/** The other entries take the index and the error class from the main one. */
const shareMain = (main) => ({
  name: 'share-main',
  setup(bundler) {
    bundler.onResolve({ filter: /index\.js$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path) === resolve('src/index.js') ? { path: main, external: true } : undefined,
    );
    bundler.onLoad({ filter: /src[\\/]numen-error\.ts$/ }, () => ({
      contents: "export { NumenError } from './index.js';",
    }));
  },
});

function bundle(name, entry, format) {
  const ending = format === 'cjs' ? 'cjs' : 'module.js';
  return build({
    entryPoints: [entry],
    outfile: `dist/${name}.${ending}`,
    format,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    packages: 'external',
    metafile: true,
    // Jest cannot run `import()`, so CommonJS gets a `require` in its place.
    supported: { 'dynamic-import': format === 'esm' },
    plugins: name === 'index' ? [] : [shareMain(`./index.${ending}`)],
    // `import.meta` is read only where `__dirname` is missing.
    logOverride: { 'empty-import-meta': 'silent' },
  });
}

rmSync('dist', { recursive: true, force: true });
for (const [name, entry] of Object.entries(ENTRIES)) {
  await bundle(name, entry, 'cjs');
  const [{ exports }] = Object.values((await bundle(name, entry, 'esm')).metafile.outputs);
  // Node scans a CommonJS file for its names before it imports it, which for a whole bundle takes longer than loading it.
  writeFileSync(`dist/${name}.bridge.cjs`, `exports.all = require('./${name}.cjs');\n`);
  writeFileSync(
    `dist/${name}.js`,
    `import { all } from './${name}.bridge.cjs';\nexport const { ${exports.join(', ')} } = all;\n`,
  );
}
const declarations = '--declaration --emitDeclarationOnly --stripInternal --noCheck --outDir dist/types'.split(' ');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...declarations], { stdio: 'inherit' });
// The same declarations, read as CommonJS, so that they meet the peer packages' types of the same kind.
cpSync('dist/types', 'dist/types-cjs', { recursive: true });
writeFileSync('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
// Last, since its date says that the whole build is fresh.
await bundle('cli', 'src/cli/main.ts', 'cjs');
