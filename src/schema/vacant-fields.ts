// Segments know a field by its number, so a field that no live document has cannot leave the list of fields. Its place
// becomes vacant: it loses its name, which may be private, and the next new field takes it.

/** No key of a real document starts with NUL. */
const VACANT = '\0';

const isVacant = (path: string, field: number): boolean => path[0] === VACANT && path === VACANT + field;

/** The paths of the fields that are not vacant. */
export const namedFields = (fields: readonly string[]): string[] => fields.filter((path, at) => !isVacant(path, at));

/** The number for a new field. */
export function firstVacancy(fields: readonly string[]): number {
  const vacant = fields.findIndex(isVacant);
  return vacant < 0 ? fields.length : vacant;
}

/** The same list, in which only some fields keep their names. */
export function vacated(fields: readonly string[], keeps: (field: number) => boolean): string[] {
  const kept = fields.map((path, field) => (keeps(field) ? path : VACANT + field));
  return kept.slice(0, kept.findLastIndex((path, field) => !isVacant(path, field)) + 1);
}
