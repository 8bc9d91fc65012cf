// Goes through the clusters of all segments, likeliest first. A vector whose code says that it could be a hit is scored
// exactly. The search stops once it has read several times as much as it took to find the hits that it has, so it goes
// further by itself for a hard query, for a filter, or for vectors that form no clusters.
import { corrupt } from '../../../errors.js';
import type { Steps } from '../../../scheduling/pacing.js';
import { CODE_BLOCK, Section } from '../../format.js';
import type { VectorSpace } from '../../vectors.js';
import type { TopHits } from '../search/top-hits.js';
import { Centres } from './clustering.js';
import { blockBytes, ClusterAt, CodeBlocks } from './code-block.js';
import { ExactScan } from './exact-scan.js';
import { QueryTables } from './query-tables.js';
import { Rotation, widthOf } from './rotation.js';
import { allows, type VectorScope } from './scope.js';

/** At an effort of 1, it reads this many times more after the last round that changed the hits. */
const PATIENCE = 3;
/** At an effort of 1, a bound is the estimate and this many standard errors. */
const MARGIN = 2;
/** The standard error of q · signs, for each unit of the query's length across the centre: √(1 − 2/π). */
const CODE_ERROR = 0.6;
/** A round ends when this many vectors have passed the mask, and then when that number has grown by this factor. */
const [FIRST_ROUND, ROUND_GROWTH] = [2000, 1.25];
/** One new hit in this many counts as no change. */
const HITS_PER_MISS = 32;
const ROWS_PER_STEP = 256;

interface Cluster {
  readonly scope: VectorScope;
  readonly centres: Centres;
  readonly number: number;
  readonly firstBlock: number;
  readonly size: number;
  readonly longest: number;
}

interface Probe {
  readonly cluster: Cluster;
  /** Of the query and the cluster's centre. */
  readonly product: number;
}

interface Candidate {
  readonly bound: number;
  readonly document: number;
  readonly scope: VectorScope;
}

function clustersOf(scope: VectorScope, width: number): Cluster[] {
  const { segment } = scope;
  const count = Math.floor(segment.countOf(Section.clusters) / ClusterAt.size);
  const centres = new Centres(segment.bytesOf(Section.centres, 0, count * (width + 4)), width);
  const integers = segment.integersOf(Section.clusters, 0, count * ClusterAt.size);
  const floats = segment.floatsOf(Section.clusters, 0, count * ClusterAt.size);
  return Array.from({ length: count }, (_, number) => ({
    scope,
    centres,
    number,
    firstBlock: integers[number * ClusterAt.size + ClusterAt.firstBlock],
    size: integers[number * ClusterAt.size + ClusterAt.vectors],
    longest: floats[number * ClusterAt.size + ClusterAt.longest],
  }));
}

export class CodeSearch {
  private readonly width: number;
  private readonly patience: number;
  private readonly margin: number;
  private readonly rotation: Rotation;
  private readonly clusters: readonly Cluster[];
  private candidates: Candidate[] = [];

  constructor(
    private readonly space: VectorSpace,
    scopes: readonly VectorScope[],
    effort: number,
  ) {
    this.width = widthOf(space);
    this.patience = 1 + PATIENCE * effort;
    this.margin = Math.max(0, MARGIN + Math.log2(effort) / 4);
    this.rotation = new Rotation(space);
    this.clusters = scopes.flatMap((scope) => clustersOf(scope, this.width));
  }

  *run(row: Uint8Array, top: TopHits): Steps<void> {
    const query = new QueryTables(this.rotation.of(row));
    const probes = yield* this.rankClusters(query);
    const scan = new ExactScan(this.space, [row], [top]);
    const rounds: { seen: number; gains: number }[] = [];
    // `settled` is the first round since which the hits have hardly changed.
    for (let [seen, settled] = [0, 0]; probes.length > 0; ) {
      const end = Math.max(FIRST_ROUND, ROUND_GROWTH * seen);
      while (seen < end && probes.length > 0) seen += yield* this.probe(probes.pop() as Probe, query, top.threshold);
      yield* this.rescore(scan, top);
      rounds.push({ seen, gains: top.gains });
      while (rounds[settled].gains + Math.floor(top.size / HITS_PER_MISS) < top.gains) settled++;
      if (seen >= rounds[settled].seen * this.patience) return;
    }
  }

  /** The likeliest is last. */
  private *rankClusters(query: QueryTables): Steps<Probe[]> {
    const probes: Probe[] = [];
    for (const cluster of this.clusters) {
      const product = query.byteUnit * cluster.centres.productWith(cluster.number, query.bytes, 0);
      if (probes.push({ cluster, product }) % ROWS_PER_STEP === 0) yield;
    }
    return probes.sort((a, b) => a.product * a.cluster.longest - b.product * b.cluster.longest);
  }

  /** Notes the candidates of a cluster, and gives how many of its vectors pass the mask. */
  private *probe({ cluster, product }: Probe, query: QueryTables, threshold: number): Steps<number> {
    const { scope, firstBlock, size, longest } = cluster;
    const [start, end] = [firstBlock, firstBlock + Math.ceil(size / CODE_BLOCK)].map(
      (at) => at * blockBytes(this.width),
    );
    const blocks = new CodeBlocks(scope.segment.bytesOf(Section.codes, start, end), this.width);
    const across = Math.max(0, query.squares - product ** 2);
    // Each table's entry is off by up to half a unit, and `product` by about one of the query's bytes.
    const allowance = this.margin * Math.sqrt(CODE_ERROR ** 2 * across + (query.tableUnit ** 2 * this.width) / 48);
    const slack = query.byteUnit * longest;
    let passing = 0;
    for (let vector = 0; vector < size; vector++) {
      if (vector % ROWS_PER_STEP === 0) yield;
      const document = blocks.units[blocks.documentAt(vector)];
      if (document >= scope.segment.documentCount) throw corrupt(scope.segment.pages.name, 'a code names no document');
      if (!allows(scope, document)) continue;
      passing++;
      const at = blocks.alongAt(vector);
      const signs = query.productWith(blocks.bytes, blocks.codeAt(vector), blocks.shiftOf(vector));
      const bound = blocks.floats[at + CODE_BLOCK] * (signs + allowance) + blocks.floats[at] * product + slack;
      if (bound >= threshold) this.candidates.push({ bound, document, scope });
    }
    return passing;
  }

  /** Best bound first, so that the threshold soon rules the rest out. */
  private *rescore(scan: ExactScan, top: TopHits): Steps<void> {
    const candidates = this.candidates.sort((a, b) => b.bound - a.bound);
    this.candidates = [];
    for (const [at, { bound, scope, document }] of candidates.entries()) {
      if (bound < top.threshold) return;
      scan.offer(scope, document);
      if (at % ROWS_PER_STEP === 0) yield;
    }
  }
}
