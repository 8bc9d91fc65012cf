// `matches` are the ways in which a system can be asked. `only` limits it to some workloads. `hasThreads` runs it on
// two cores too, and `canSkipStore` with nothing stored. `isNodePeer` makes it a rival for "the fastest Node peer".
import { NODE } from './pinned.mjs';
import { buildRustPeer } from './programs.mjs';

const inNode = (driver, variant = '') => ({ command: () => [...NODE, 'compare/measure.mjs'], driver, variant });
const inRust = (program, variant = '') => ({ command: () => [buildRustPeer(program)], variant, hasThreads: true });
const nodePeer = (driver, variant) => ({ ...inNode(driver, variant), isNodePeer: true });
const EXACT = ['any', 'all', 'phrase'];

/** `checkout` says which build it is of. */
const numen = (title, checkout, engine) => ({
  title,
  ...inNode('numen', engine),
  checkout,
  matches: [...EXACT, 'prefix', 'strict'],
  hasThreads: engine === 'native',
  canSkipStore: engine === 'native',
});

export const SYSTEMS = {
  numen: numen('NUMEN', 'build', 'native'),
  release: numen('NUMEN 0.2', 'release', 'native'),
  fallback: numen('NUMEN fallback', 'build', 'fallback'),
  'release-fallback': numen('NUMEN 0.2 fallback', 'release', 'fallback'),
  tantivy: { title: 'tantivy', ...inRust('tantivy', 'stems'), matches: [...EXACT, 'fuzzy'], canSkipStore: true },
  'tantivy-words': { title: 'tantivy, every word', ...inRust('tantivy', 'words'), matches: EXACT, hasThreads: false },
  seekstorm: { title: 'SeekStorm', ...inRust('seekstorm'), matches: EXACT },
  meilisearch: { title: 'Meilisearch', ...inNode('meilisearch'), matches: ['prefix'], only: ['gcide', 'names'] },
  'fts5-porter': {
    title: 'SQLite FTS5 porter',
    ...nodePeer('fts5', 'porter unicode61'),
    matches: EXACT,
    canSkipStore: true,
  },
  'fts5-trigram': { title: 'SQLite FTS5 trigram', ...nodePeer('fts5', 'trigram'), matches: EXACT },
  lancedb: { title: 'LanceDB', ...nodePeer('lancedb'), matches: [...EXACT, 'fuzzy'], hasThreads: true },
  flexsearch: { title: 'FlexSearch', ...nodePeer('flexsearch'), matches: ['any', 'all'], staysInMemory: true },
  minisearch: {
    title: 'MiniSearch',
    ...nodePeer('minisearch'),
    matches: ['any', 'all', 'fuzzy', 'prefix'],
    staysInMemory: true,
  },
  orama: { title: 'Orama', ...nodePeer('orama'), matches: ['any', 'all', 'fuzzy', 'prefix'], staysInMemory: true },
  bm25s: {
    title: 'bm25s (Python)',
    command: () => [process.env.PYTHON ?? 'python3', 'compare/measure.py'],
    driver: 'bm25s_peer',
    matches: ['any'],
  },
};
