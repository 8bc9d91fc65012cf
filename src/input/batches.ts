/**
 * Items that arrive many at a time, such as the rows of each chunk of a file. A promise for each item, at each stage, would
 * cost more than parsing it. A batch is read as its items are asked for, so errors come in the order of the items.
 */
export class Batches<Item> implements AsyncIterable<Item> {
  constructor(readonly batches: AsyncIterable<Iterable<Item>> | Iterable<Iterable<Item>>) {}

  /** Those for which `convert` gives undefined are left out. */
  map<Result>(convert: (item: Item) => Result | undefined): Batches<Result> {
    const { batches } = this;
    function* converted(batch: Iterable<Item>): Generator<Result> {
      for (const item of batch) {
        const result = convert(item);
        if (result !== undefined) yield result;
      }
    }
    async function* each(): AsyncGenerator<Iterable<Result>> {
      for await (const batch of batches) yield converted(batch);
    }
    return new Batches(each());
  }

  /** It makes a promise only when a batch runs out. */
  [Symbol.asyncIterator](): AsyncIterator<Item> {
    const { batches: source } = this;
    const batches = (async function* () {
      yield* source;
    })();
    let batch: Iterator<Item> = [].values();
    const next = (): IteratorResult<Item> | Promise<IteratorResult<Item>> => {
      let step: IteratorResult<Item>;
      try {
        step = batch.next();
      } catch (error) {
        return batches.return().then(() => Promise.reject(error));
      }
      return step.done ? nextBatch() : step;
    };
    const nextBatch = async (): Promise<IteratorResult<Item>> => {
      const step = await batches.next();
      if (step.done) return step;
      batch = step.value[Symbol.iterator]();
      return next();
    };
    return { next, return: () => batches.return() } as AsyncIterator<Item>;
  }
}
