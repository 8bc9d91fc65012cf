import { fromGaps } from '../../analysis/gaps.js';
import { variantPairs } from './han-variants.generated.js';

let variants: Map<string, string[]> | undefined;

function unpack(): Map<string, string[]> {
  const table = new Map<string, string[]>();
  const link = (from: string, to: string): void => {
    const known = table.get(from) ?? [];
    if (!known.includes(to)) table.set(from, [...known, to]);
  };
  const [traditional, simplified] = (JSON.parse(variantPairs) as number[][]).map((gaps) =>
    String.fromCharCode(...fromGaps(gaps)),
  );
  for (let at = 0; at < traditional.length; at++) {
    link(traditional[at], simplified[at]);
    link(simplified[at], traditional[at]);
  }
  return table;
}

/**
 * The simplified or usual forms of a traditional or rare character, and the reverse, never the character itself.
 * Only the Basic Multilingual Plane is covered.
 */
export function hanVariants(character: string): readonly string[] {
  variants ??= unpack();
  return variants.get(character) ?? [];
}
