// Each system builds an index of a set, and then gives a search for each of its settings. A search gives ten ids.
import { join } from 'node:path';
import { DIMENSION, rowOf } from './sets.mjs';

const [LINKS, BUILDING_BREADTH] = [16, 100];
const BREADTHS = [10, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512];

function* itemsOf({ floats, count }) {
  for (let id = 0; id < count; id++) yield { id, vector: rowOf(floats, id) };
}

/** It is written to disk and committed, and the graphs are only in memory. */
async function numen(set, folder) {
  const { openVectorIndex } = await import('../../dist/index.js');
  const index = await openVectorIndex(folder, { dimension: DIMENSION, approximate: true });
  await index.add(itemsOf(set));
  await index.commit();
  return {
    settings: ['exact', 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 1, 2, 4],
    searchAt(effort) {
      const options = effort === 'exact' ? { exact: true } : { effort };
      return async (query) => (await index.search(query, options)).hits.map(({ id }) => id);
    },
  };
}

/** It takes only plain arrays, so queries are converted beforehand. For AVX, install it with CXXFLAGS=-march=native. */
async function hnswlib(set) {
  const { HierarchicalNSW } = (await import('hnswlib-node')).default;
  const index = new HierarchicalNSW('ip', DIMENSION);
  index.initIndex(set.count, LINKS, BUILDING_BREADTH);
  for (const { id, vector } of itemsOf(set)) index.addPoint(Array.from(vector), id);
  return {
    settings: BREADTHS,
    prepare: (query) => Array.from(query),
    searchAt(breadth) {
      index.setEf(breadth);
      return (query) => index.searchKnn(query, 10).neighbors;
    },
  };
}

/** Its breadth is fixed when it is made, but a search for more hits is as broad as that number. */
const usearchOf = (quantization) =>
  async function usearch({ floats, count }) {
    const { Index } = (await import('usearch')).default;
    const index = new Index({
      dimensions: DIMENSION,
      metric: quantization === 'i8' ? 'cos' : 'ip',
      quantization,
      connectivity: LINKS,
      expansion_add: BUILDING_BREADTH,
      expansion_search: 10,
    });
    const ids = BigUint64Array.from({ length: count }, (_, id) => BigInt(id));
    index.add(ids, floats.subarray(0, count * DIMENSION), 1);
    return {
      settings: BREADTHS,
      searchAt: (breadth) => (query) => Array.from(index.search(query, breadth, 1).keys.subarray(0, 10), Number),
    };
  };

/** Clusters and RaBitQ codes, with the best 50 rescored. */
async function lancedb({ floats, count }, folder) {
  const [{ connect, Index }, arrow] = await Promise.all([import('@lancedb/lancedb'), import('apache-arrow')]);
  const values = arrow.makeData({ type: new arrow.Float32(), data: floats.subarray(0, count * DIMENSION) });
  const type = new arrow.FixedSizeList(DIMENSION, new arrow.Field('item', values.type, true));
  const rows = new arrow.Table({
    id: arrow.makeVector(Int32Array.from({ length: count }, (_, id) => id)),
    vector: arrow.makeVector(arrow.makeData({ type, length: count, child: values })),
  });
  const table = await (await connect(join(folder, 'lance'))).createTable('vectors', rows);
  const config = Index.ivfRq({ distanceType: 'dot', numPartitions: Math.round(Math.sqrt(count) / 2) });
  await table.createIndex('vector', { config });
  return {
    settings: [2, 4, 8, 16, 32, 64, 128],
    searchAt: (probes) => async (query) => {
      const search = table.vectorSearch(query).distanceType('dot').nprobes(probes).refineFactor(5);
      return (await search.select(['id', '_distance']).limit(10).toArray()).map(({ id }) => id);
    },
  };
}

export const SYSTEMS = {
  NUMEN: { build: numen },
  'hnswlib-node': { build: hnswlib },
  'usearch, int8': { build: usearchOf('i8') },
  'usearch, float32': { build: usearchOf('f32'), sets: ['glosses'] },
  LanceDB: { build: lancedb },
};
