import { MAX_FIELDS } from '../analysis/constants.js';
import { firstVacancy, vacated } from '../schema/vacant-fields.js';

/** Numbers the fields that documents bring, for an index that searches every string. */
export class FieldNumbers {
  private readonly numbers = new Map<string, number>();
  /** The fields that the current write has added, in order. */
  private readonly added: number[] = [];
  /** By field, whether the current write has met it. */
  private readonly isMet = new Uint8Array(MAX_FIELDS);

  constructor(
    /** By field number. It is changed in place. */
    readonly paths: string[],
    /** The fields that live documents have words in. Without it, a number is never used again. */
    private readonly heldFields?: () => ReadonlySet<number>,
  ) {
    this.listNumbers();
  }

  /** How many fields the current write has added. */
  get addedCount(): number {
    return this.added.length;
  }

  beginWrite(): void {
    this.added.length = 0;
    this.isMet.fill(0);
  }

  /** Undefined if the path is new, and there is no room for it. */
  numberOf(path: string): number | undefined {
    const field = this.numbers.get(path) ?? this.add(path);
    if (field !== undefined) this.isMet[field] = 1;
    return field;
  }

  /** Forgets all but the first few fields that the current write added. */
  keepAdded(count: number): void {
    if (this.added.length <= count) return;
    const forgotten = this.added.splice(count);
    this.keep((field) => !forgotten.includes(field));
  }

  /** Makes the other fields vacant, and tells whether any was not yet. */
  keep(keeps: (field: number) => boolean): boolean {
    const { paths } = this;
    const kept = vacated(paths, keeps);
    if (kept.length === paths.length && kept.every((path, field) => path === paths[field])) return false;
    paths.splice(0, paths.length, ...kept);
    this.listNumbers();
    return true;
  }

  private add(path: string): number | undefined {
    const { paths, heldFields } = this;
    if (heldFields && firstVacancy(paths) >= MAX_FIELDS) {
      const held = heldFields();
      this.keep((field) => held.has(field) || this.isMet[field] === 1);
    }
    const field = heldFields ? firstVacancy(paths) : paths.length;
    if (field >= MAX_FIELDS) return undefined;
    this.numbers.delete(paths[field]);
    this.numbers.set(path, field);
    paths[field] = path;
    this.added.push(field);
    return field;
  }

  private listNumbers(): void {
    this.numbers.clear();
    // Writers to a cluster can between them discover too many. Those past the limit are then refused as new ones are.
    for (const [field, path] of this.paths.slice(0, MAX_FIELDS).entries()) this.numbers.set(path, field);
  }
}
