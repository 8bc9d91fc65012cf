/** Names that differ only in case, spaces or punctuation are one name. */
export const looseName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** A name as an index spells it, if that has it. */
export function speltAs(known: readonly string[], name: string): string {
  return known.includes(name) ? name : (known.find((other) => looseName(other) === looseName(name)) ?? name);
}
