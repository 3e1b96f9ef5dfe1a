// Random runs of operations on arrays: long and short, with holes, with attributes, and with
// callbacks and conversions that change the array under the method.
const { below, pick, sometimes, several, compare } = require('../../testdata/differential/generator.cjs');

const anyValue = () => pick([below(9), below(9), -0, NaN, 1.5, 'a', 'b', '', undefined, null, true]);

function newArray() {
  const array = several(pick([0, 3, 9, 40, 100]), anyValue);
  if (sometimes(25)) several(4, () => delete array[below(array.length + 1)]);
  if (sometimes(10)) array.length += below(5);
  return array;
}

const disturbances = [
  (array) => { array.length = below(array.length + 1); },
  (array) => { array.length += 2; },
  (array) => array.push(7),
  (array) => array.shift(),
  (array) => array.unshift(8, 9),
  (array) => delete array[below(array.length + 1)],
  (array) => { array[below(array.length + 3)] = 'written'; },
];

function position(array) {
  const index = below(array.length + 4) * pick([1, 1, 1, -1]);
  if (sometimes(6)) return { valueOf: () => (pick(disturbances)(array), index) };
  return sometimes(85) ? index : pick([undefined, '1', 1.7, NaN, Infinity, -Infinity, null]);
}

function callback(array, log) {
  let disturbancesLeft = sometimes(25) ? 3 : 0;
  return (value, index) => {
    log.push(String(index));
    if (disturbancesLeft-- > 0) pick(disturbances)(array);
    return typeof value === 'number' && value > 4;
  };
}

const positions = (array, most) => several(most, () => position(array));
const byNumber = (a, b) => (Number(a) || 0) - (Number(b) || 0);

const operations = [
  ...disturbances,
  (array) => array.push(...several(3, anyValue)),
  (array) => array.unshift(...several(3, anyValue)),
  (array) => several(12, () => array.pop()),
  (array) => several(12, () => array.shift()),
  (array) => array.splice(...positions(array, 2)),
  (array) => array.splice(position(array), position(array), ...several(12, anyValue)),
  (array) => array.toSpliced(position(array), position(array), ...several(2, anyValue)),
  (array) => array.fill(anyValue(), ...positions(array, 2)),
  (array) => array.slice(...positions(array, 2)),
  (array) => array.copyWithin(...positions(array, 3)),
  (array) => array[pick(['indexOf', 'lastIndexOf', 'includes'])](anyValue(), ...positions(array, 1)),
  (array) => array.at(position(array)),
  (array) => array[pick(['reverse', 'toReversed', 'flat', 'sort', 'toSorted', 'join'])](),
  (array) => array[pick(['sort', 'toSorted'])](byNumber),
  (array) => array.concat(newArray(), anyValue()),
  (array) => [[...array], Array.from(array), [...new Set(array)], Object.entries(array), ((...all) => all).apply(null, array)],
  (array, log) => array[pick(['forEach', 'map', 'filter', 'some', 'every', 'flatMap'])](callback(array, log)),
  (array, log) => array[pick(['find', 'findIndex', 'findLast', 'findLastIndex'])](callback(array, log)),
  (array, log) => array[pick(['reduce', 'reduceRight'])](callback(array, log), ...several(1, anyValue)),
  (array, log) => { for (const key in array) log.push(key); },
];

const restrictions = [
  Object.preventExtensions,
  (array) => Object.defineProperty(array, below(array.length + 1), { get: () => 'got', set() {}, enumerable: true, configurable: true }),
  (array) => Object.defineProperty(array, below(array.length + 1), { value: 'hidden', writable: true, enumerable: false, configurable: true }),
  (array) => { array[array.length + 1500] = 'far'; },
  (array) => Object.setPrototypeOf(array, Object.assign(Object.create(Array.prototype), { 1: 'inherited' })),
];

function show(value) {
  if (!Array.isArray(value)) return Object.is(value, -0) ? '-0' : `${typeof value} ${value}`;
  return [value.length, ...Object.getOwnPropertyNames(value).slice(0, 150).map((key) => `${key}=${show(value[key])}`)].join();
}

compare(2500, () => {
  const array = newArray();
  const log = [];
  if (sometimes(15)) pick(restrictions)(array);

  for (let steps = 1 + below(8); steps > 0; steps--) {
    try {
      log.push(show(pick(operations)(array, log)));
    } catch (error) {
      log.push(error.name);
    }
  }
  return [log, show(array)];
});
