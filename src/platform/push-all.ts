/** A call of `push` repays spreading from this many items, and would overflow the stack with many more than the most. */
const [LEAST_SPREAD, MOST_SPREAD] = [8, 8192];

export function pushAll<Item>(target: Item[], items: readonly Item[]): void {
  if (items.length >= LEAST_SPREAD && items.length <= MOST_SPREAD) target.push(...items);
  else for (let at = 0; at < items.length; at++) target.push(items[at]);
}
