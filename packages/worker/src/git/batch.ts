/** Batches calls: the items that arrive while one call is under way all go into the next call. */
export function batched<Item>(
  call: (items: Item[]) => Promise<void>,
): (item: Item) => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let next: { items: Item[]; done: Promise<void> } | undefined;
  return (item) => {
    if (!next) {
      const items: Item[] = [];
      const done = last.then(() => {
        next = undefined;
        return call(items);
      });
      next = { items, done };
      last = done.catch(() => undefined);
    }
    next.items.push(item);
    return next.done;
  };
}
