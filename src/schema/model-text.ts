/** What a model reads of a document. Short fields come first, so that a title survives the model's cut. */
export function modelText(fields: Iterable<readonly string[]>): string {
  return Array.from(fields, (texts) => texts.join('\n'))
    .filter((text) => text !== '')
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .join('\n');
}
