/** The values of a generated table that holds each one's gap from the one before. */
export function fromGaps(gaps: readonly number[]): number[] {
  const values = [...gaps];
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
  return values;
}
