// Bundles each entry three ways. Node loads the CommonJS one, by `import` too through a thin module, so that both share
// one copy. Bundlers take a real ES module, by the `module` condition: theirs cannot hold a `require` of Node's own.
// Some entries are bundled once more, for browsers. An entry that loads an optional peer is a real ES module under `import` too, so that it gets the peer's ES module.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { build } from 'esbuild';

const ENTRIES = {
  index: 'src/index.ts',
  documents: 'src/documents/index.ts',
  evaluation: 'src/evaluation/index.ts',
  neural: 'src/integrations/neural.ts',
  instantsearch: 'src/integrations/instantsearch/index.ts',
  langchain: 'src/integrations/langchain.ts',
  site: 'src/site/index.ts',
  opensearch: 'src/integrations/opensearch/open.ts',
};

const FOR_BROWSERS = ['index', 'documents', 'instantsearch', 'site'];
const LOADS_A_PEER = ['neural', 'langchain'];
const LANGCHAIN_CLASSES = { '/documents': 'Document', '/retrievers': 'BaseRetriever', '/vectorstores': 'VectorStore' };

/** By the ending of the file. `loadPeer` is left out for bundlers, which must see an import to share the program's copy. */
const BUILDS = {
  cjs: { format: 'cjs', loadPeer: 'requireOptional' },
  js: { format: 'esm', loadPeer: 'await loadOptional' },
  'module.js': { format: 'esm' },
};

/** Node would fail a plain import of a missing package before any of our code could name the cure. */
const optionalLangchain = (loadPeer) => ({
  name: 'optional-langchain',
  setup(bundler) {
    bundler.onResolve({ filter: /^@langchain\/core\// }, ({ path }) => ({
      path: path.slice('@langchain/core'.length),
      namespace: 'langchain',
    }));
    bundler.onLoad({ filter: /./, namespace: 'langchain' }, ({ path }) => ({
      resolveDir: 'src/integrations',
      contents: `import { loadOptional, requireOptional } from './optional.js';
        export const { ${LANGCHAIN_CLASSES[path]} } = ${loadPeer}('@langchain/core', '${path}');`,
    }));
  },
});

const inlineWorker = {
  name: 'inline-worker',
  setup(bundler) {
    bundler.onLoad({ filter: /worker-source\.ts$/ }, () => ({
      contents: `export const WORKER_SOURCE = ${JSON.stringify(readFileSync('dist/model-worker.cjs', 'utf8'))};`,
    }));
  },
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

/** The command line loads these only when it needs them, and Node would parse them at every start if they were inside. */
const loadedLater = {
  name: 'loaded-later',
  setup(bundler) {
    bundler.onResolve({ filter: /\/(commands|neural)\.js$/ }, ({ path, importer }) =>
      /src[\\/]cli[\\/]/.test(importer) ? { path: `./${basename(path, '.js')}.cjs`, external: true } : undefined,
    );
  },
};

/** Few indexes have a field of HTML or learn a model, and these packages take longer to load than all the rest. */
const RARELY_USED = { htmlparser2: ['Tokenizer', 'parseDocument'], porter2: ['stem'] };
const loadedOnDemand = {
  name: 'loaded-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(RARELY_USED).join('|')})$`) }, ({ path, namespace }) =>
      namespace === 'on-demand' ? { path, external: true } : { path, namespace: 'on-demand' },
    );
    bundler.onLoad({ filter: /./, namespace: 'on-demand' }, ({ path }) => ({
      contents: `module.exports = { ${RARELY_USED[path].map((name) => `get ${name}() { return require('${path}').${name}; }`)} };`,
    }));
  },
};

/** esbuild leaves regular expressions as they are. One such letter would have V8 hold, and parse, the file as UTF-16. */
const asAscii = (code) =>
  code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function bundle(name, entry, ending) {
  const { format, loadPeer } = BUILDS[ending];
  const outfile = `dist/${name}.${ending}`;
  const result = await build({
    entryPoints: [entry],
    outfile,
    format,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    packages: 'external',
    metafile: true,
    // Jest cannot run `import()`, so CommonJS gets a `require` in its place.
    supported: { 'dynamic-import': format === 'esm' },
    plugins: [
      inlineWorker,
      loadedLater,
      format === 'cjs' && loadedOnDemand,
      name !== 'index' && shareMain(`./index.${ending}`),
      loadPeer && optionalLangchain(loadPeer),
    ].filter(Boolean),
    // The code that reads `import.meta` expects it to be empty in CommonJS.
    logOverride: { 'empty-import-meta': 'silent' },
  });
  writeFileSync(outfile, asAscii(readFileSync(outfile, 'utf8')));
  return result;
}

/** For browsers and edge runtimes, a file `X.browser.ts` takes the place of `X.ts`. A `node:` import is an error there. */
const browserTwins = {
  name: 'browser-twins',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const twin = join(resolveDir, path.replace(/\.js$/, '.browser.ts'));
      return existsSync(twin) ? { path: twin } : undefined;
    });
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ errors: [{ text: `${path} is not in browsers` }] }));
  },
};

/** Through the package's own entry, a page would also get two more tables of entities, which no bundler can drop. */
const tokenizerAlone = {
  name: 'tokenizer-alone',
  setup(bundler) {
    const folder = resolve('node_modules/htmlparser2/dist/esm');
    bundler.onResolve({ filter: /^htmlparser2$/ }, ({ path }) => ({
      path,
      namespace: 'tokenizer',
      sideEffects: false,
    }));
    bundler.onLoad({ filter: /./, namespace: 'tokenizer' }, () => ({
      contents: "export { default as Tokenizer } from './Tokenizer.js';",
      resolveDir: folder,
    }));
    bundler.onResolve({ filter: /^entities\/decode$/ }, () => ({
      path: resolve('node_modules/entities/dist/esm/decode.js'),
    }));
  },
};

/** With the licence of each package that the builds for browsers hold. `numen site` copies it too. */
function writeNotice(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/[^/]+/.exec(path) ?? []));
  const licences = [...folders].map((folder) => `${basename(folder)}:\n\n${readFileSync(`${folder}/LICENSE`, 'utf8')}`);
  writeFileSync(
    'dist/browser/NOTICE.txt',
    [readFileSync('LICENSE', 'utf8'), readFileSync('NOTICE', 'utf8'), ...licences].join('\n\n'),
  );
}

/** The entries share chunks, so that a page which only asks a server does not load the engine. */
function bundleForBrowsers() {
  return build({
    entryPoints: Object.fromEntries(FOR_BROWSERS.map((name) => [name, ENTRIES[name]])),
    outdir: 'dist/browser',
    format: 'esm',
    bundle: true,
    splitting: true,
    platform: 'browser',
    target: 'es2022',
    packages: 'external',
    charset: 'utf8',
    metafile: true,
    plugins: [browserTwins, tokenizerAlone],
  });
}

/** They would be a quarter of a site's script, and only a word that the site lacks needs a few of them. */
const withoutCommonWords = {
  name: 'without-common-words',
  setup: (bundler) =>
    bundler.onLoad({ filter: /common-words\.generated\.ts$/ }, () => ({ contents: "export const commonWords = '';" })),
};

/** `numen site` copies it to a site, so it holds all that it needs. */
function bundleSearchBox() {
  return build({
    entryPoints: ['src/site/box/search-box.ts'],
    outfile: 'dist/browser/search-box.js',
    format: 'esm',
    bundle: true,
    minify: true,
    platform: 'browser',
    target: 'es2022',
    charset: 'utf8',
    banner: { js: `/*! numen-search, under the MIT licence. See NOTICE.txt beside this file. */` },
    metafile: true,
    plugins: [browserTwins, withoutCommonWords],
  });
}

function bridge(name, exports) {
  // Node scans a CommonJS file for its names before it imports it, which for a whole bundle takes longer than loading it.
  writeFileSync(`dist/${name}.bridge.cjs`, `exports.all = require('./${name}.cjs');\n`);
  writeFileSync(
    `dist/${name}.js`,
    `import { all } from './${name}.bridge.cjs';\nexport const { ${exports.join(', ')} } = all;\n`,
  );
}

rmSync('dist', { recursive: true, force: true });
await bundle('model-worker', 'src/integrations/models/worker.ts', 'cjs');
for (const [name, entry] of Object.entries(ENTRIES)) {
  await bundle(name, entry, 'cjs');
  const [{ exports }] = Object.values((await bundle(name, entry, 'module.js')).metafile.outputs);
  if (LOADS_A_PEER.includes(name)) await bundle(name, entry, 'js');
  else bridge(name, exports);
}
writeNotice([await bundleForBrowsers(), await bundleSearchBox()]);
const declarations = '--declaration --emitDeclarationOnly --stripInternal --noCheck --outDir dist/types'.split(' ');
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...declarations], { stdio: 'inherit' });
// The same declarations, read as CommonJS, so that they meet the peer packages' types of the same kind.
cpSync('dist/types', 'dist/types-cjs', { recursive: true });
writeFileSync('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
await bundle('page-worker', 'src/cli/page-worker.ts', 'cjs');
await bundle('commands', 'src/cli/commands.ts', 'cjs');
// Last, since its date says that the whole build is fresh.
await bundle('cli', 'src/cli/main.ts', 'cjs');
