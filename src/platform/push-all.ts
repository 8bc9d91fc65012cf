/** Spreading a long list into `push` would overflow the stack. */
export function pushAll<Item>(target: Item[], items: readonly Item[]): void {
  for (let at = 0; at < items.length; at++) target.push(items[at]);
}
