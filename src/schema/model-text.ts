import type { TextBatch } from '../analysis/text-batch.js';

/** What a model reads of a document. Short fields come first, so that a title survives the model's cut. */
export function modelText(fields: Iterable<readonly string[]>): string {
  return Array.from(fields, (texts) => texts.join('\n'))
    .filter((text) => text !== '')
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .join('\n');
}

/** What a model reads of each document of a batch. */
export function modelTextsOf({ texts, fields, ends }: TextBatch): string[] {
  return ends.map((end, document) => {
    const byField = new Map<number, string[]>();
    for (let at = ends[document - 1] ?? 0; at < end; at++) {
      if (!byField.get(fields[at])?.push(texts[at])) byField.set(fields[at], [texts[at]]);
    }
    return modelText(byField.values());
  });
}
