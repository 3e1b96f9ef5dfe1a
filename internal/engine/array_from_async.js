return async function fromAsync(items, map, thisArg) {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);

  const Target = typeof this === 'function' ? this : Array;
  const iterable = items[Symbol.asyncIterator] != null || items[Symbol.iterator] != null;
  const length = iterable ? 0 : Math.max(Math.trunc(items.length) || 0, 0);
  const result = iterable ? new Target() : new Target(length);
  let index = 0;

  if (iterable) {
    for await (const item of items) {
      result[index] = map ? await map.call(thisArg, item, index) : item;
      index++;
    }
  }
  for (; index < length; index++) {
    const item = await items[index];
    result[index] = map ? await map.call(thisArg, item, index) : item;
  }
  result.length = index;
  return result;
};
