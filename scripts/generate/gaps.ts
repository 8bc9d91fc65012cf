// Tables of code points are written as the gaps between neighbours, which compress to a third. src/analysis/gaps.ts reads them.

export const gapsOf = (values: readonly number[]): number[] => values.map((value, at) => value - (values[at - 1] ?? 0));

/** Turns records of a code point, a length and a replacement into three lists. */
export function mappingColumns(records: readonly number[]): number[][] {
  const [points, lengths, replacements]: number[][] = [[], [], []];
  for (let at = 0; at < records.length; at += 2 + records[at + 1]) {
    points.push(records[at]);
    lengths.push(records[at + 1]);
    replacements.push(...records.slice(at + 2, at + 2 + records[at + 1]));
  }
  return [gapsOf(points), lengths, gapsOf(replacements)];
}
