// Patterns for a cluster's `regexp` query. They find candidates, each of which is tested afterwards.

/** In code points. Only the head of a text goes into a pattern, which may be 1,000 units long. */
const [PLAIN_HEAD, EDITED_HEAD] = [16, 8];

const headOf = (text: string, length: number): string[] =>
  [...text].slice(0, length).map((point) => point.replace(/[^\w\u0080-\uffff]/, '\\$&'));

/** Matches the start of anything that starts with the text. */
export const plainStart = (text: string): string => headOf(text, PLAIN_HEAD).join('');

/** Matches the start of anything that starts within one edit of the text. */
export function editedStart(text: string): string {
  const head = headOf(text, EDITED_HEAD);
  const edits = head.map((point, at) => {
    const [next = '', ...rest] = head.slice(at + 1);
    return `${head.slice(0, at).join('')}(.?${next}|.${point}${next}|${next}${point})${rest.join('')}`;
  });
  return edits.join('|');
}

export const startingWith = (field: string, starts: readonly string[]): { regexp: object } => ({
  regexp: { [field]: { value: `(${[...new Set(starts)].join('|')}).*`, flags: 'NONE' } },
});
