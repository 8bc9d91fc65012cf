const PART_BITS = 16;
const PART_MASK = 2 ** PART_BITS - 1;

/** An array in parts. One array of millions of items would hold the event loop each time that it grew. */
export class LongList<Item> {
  length = 0;
  private readonly parts: Item[][] = [];

  at(index: number): Item {
    return this.parts[index >>> PART_BITS][index & PART_MASK];
  }

  /** Gives the item's index. */
  add(item: Item): number {
    if ((this.length & PART_MASK) === 0) this.parts.push([]);
    this.parts[this.length >>> PART_BITS].push(item);
    return this.length++;
  }
}
