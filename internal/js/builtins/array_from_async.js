return async function fromAsync(items, map, thisArg) {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);

  const Target = typeof this === 'function' ? this : Array;
  const iterable = items[Symbol.asyncIterator] != null || items[Symbol.iterator] != null;
  const length = iterable ? 0 : Math.max(Math.trunc(items.length) || 0, 0);
  const result = iterable ? new Target() : new Target(length);
  let index = 0;
  const add = (value) => Object.defineProperty(result, index++, { value, writable: true, enumerable: true, configurable: true });

  if (iterable) {
    for await (const item of items) add(map ? await map.call(thisArg, item, index) : item);
  }
  while (index < length) {
    const item = await items[index];
    add(map ? await map.call(thisArg, item, index) : item);
  }
  result.length = index;
  return result;
};
