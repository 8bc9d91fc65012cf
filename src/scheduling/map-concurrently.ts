/** Maps items, some at a time. After a failure it starts no more, and rejects once those under way have ended. */
export async function mapConcurrently<Item, Result>(
  items: readonly Item[],
  laneCount: number,
  map: (item: Item, at: number) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  const pending = items.entries();
  const runLane = async (): Promise<void> => {
    for (const [at, item] of pending) results[at] = await map(item, at);
  };
  const lanes = Array.from({ length: laneCount }, () => runLane().finally(() => Array.from(pending)));
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return results;
}
