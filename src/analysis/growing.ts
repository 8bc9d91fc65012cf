type Numbers = Uint8Array | Uint16Array | Uint32Array | Float32Array;

/** A typed array that grows at its end. Hot loops call `reserve` and then write to `items` themselves. */
export class Growing<Items extends Numbers> {
  items: Items;
  length = 0;

  constructor(private readonly type: new (length: number) => Items) {
    this.items = new type(64);
  }

  reserve(extra: number): Items {
    if (this.length + extra > this.items.length) {
      const larger = new this.type(Math.max(this.length + extra, this.items.length * 2));
      larger.set(this.items);
      this.items = larger;
    }
    return this.items;
  }

  push(value: number): void {
    if (this.length === this.items.length) this.reserve(1);
    this.items[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    this.reserve(values.length).set(values, this.length);
    this.length += values.length;
  }

  view(): Items {
    return this.items.subarray(0, this.length) as Items;
  }
}
