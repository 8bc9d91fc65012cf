/** For each query id, the grade of each judged document. Only a grade above 0 is relevant. */
export type Judgements = Map<string, Map<string, number>>;

/** For each query id, its hits, best first. */
export type Run = Map<string, { id: string; score: number }[]>;

/** Means over the judged queries, from 0 to 1, as trec_eval defines them. */
export interface Metrics {
  /** By cut-off. */
  recall: Record<number, number>;
  /** Mean reciprocal rank. */
  mrr: number;
  /** Normalised discounted cumulative gain of the first ten hits. */
  ndcg10: number;
  /** Mean average precision. */
  map: number;
  /** For a dataset in LoTTE's layout: the share of queries with an answer among the first five hits. */
  success5?: number;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function discountedGain(grades: readonly number[]): number {
  return sum(grades.slice(0, 10).map((grade, rank) => grade / Math.log2(rank + 2)));
}

function scoreQuery(hits: readonly { id: string }[], judged: Map<string, number>, cutoffs: readonly number[]): Metrics {
  const ideal = [...judged.values()].filter((grade) => grade > 0).sort((a, b) => b - a);
  const grades = hits.map(({ id }) => Math.max(0, judged.get(id) ?? 0));
  const ranks = grades.flatMap((grade, at) => (grade > 0 ? [at + 1] : []));
  const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);
  return {
    recall: Object.fromEntries(cutoffs.map((k) => [k, share(ranks.filter((rank) => rank <= k).length, ideal.length)])),
    mrr: share(1, ranks[0] ?? 0),
    ndcg10: share(discountedGain(grades), discountedGain(ideal)),
    map: share(sum(ranks.map((rank, found) => (found + 1) / rank)), ideal.length),
  };
}

/** Scores a run. A judged query that the run lacks counts as 0, as under `trec_eval -c`. */
export function scoreRun(run: Run, judgements: Judgements, cutoffs: readonly number[] = [2, 10, 100]): Metrics {
  const scores = Array.from(judgements, ([query, judged]) => scoreQuery(run.get(query) ?? [], judged, cutoffs));
  const mean = (pick: (metrics: Metrics) => number): number => sum(scores.map(pick)) / Math.max(1, scores.length);
  return {
    recall: Object.fromEntries(cutoffs.map((k) => [k, mean(({ recall }) => recall[k])])),
    mrr: mean(({ mrr }) => mrr),
    ndcg10: mean(({ ndcg10 }) => ndcg10),
    map: mean(({ map }) => map),
  };
}

/** The share of the judged queries that have a relevant document among so many first hits. */
export function successAt(cutoff: number, run: Run, judgements: Judgements): number {
  const answered = [...judgements].filter(([query, judged]) =>
    run
      .get(query)
      ?.slice(0, cutoff)
      .some(({ id }) => (judged.get(id) ?? 0) > 0),
  );
  return answered.length / Math.max(1, judgements.size);
}

/**
 * A run as a TREC run file. trec_eval orders by score alone, in single precision, so a tied score is lowered by a hair
 * to keep its rank. The format has no room for white space in an id: that is percent-encoded.
 */
export function formatRun(run: Run, tag = 'numen'): string {
  const safe = (id: string): string => id.replace(/\s/g, encodeURIComponent);
  let text = '';
  for (const [query, hits] of run) {
    let previous = Number.POSITIVE_INFINITY;
    for (const [at, { id, score }] of hits.entries()) {
      previous = Math.fround(Math.fround(score) < previous ? score : previous - (Math.abs(previous) || 1) * 2 ** -22);
      text += `${safe(query)} Q0 ${safe(id)} ${at + 1} ${previous} ${safe(tag)}\n`;
    }
  }
  return text;
}
