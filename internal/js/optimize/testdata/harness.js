/* global print */
// What a generated program runs in. It calls each function until that is hot, with changing arguments.

let turn = 0;
let outer = 0;
const kept = [];
const list = [1, 2];
const bytes = new Uint8Array(4);
const shared = { x: 1, m(k) { return k; } };

class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  m(k) {
    return [this.z, k];
  }
}

class Derived extends Point {
  z = turn;
  #hidden = 1;

  constructor(x) {
    super(x, new.target.name);
  }

  hidden(k) {
    return [this.#hidden++, super.m(k)];
  }
}

function Old(y) {
  this.y = y;
}

// A conversion of a function or an error would show its text, which differs between engines.
Function.prototype.toString = () => 'function';
Error.prototype.toString = () => 'error';

// A text or an array that gains a copy of itself in each call would double until memory ran out.
const shortened = (value) => (typeof value === 'string' ? value.slice(0, 200) : value);
Array.prototype.toString = function () {
  return shortened(this.map((value) => (Array.isArray(value) ? 'array' : value)).join());
};

function show(value, depth = 0) {
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'string') return `'${value.slice(0, 40)}'`;
  if (Object(value) !== value) return String(value);
  if (value instanceof Error) return globalThis.showMessages ? value.message : value.name;
  if (typeof value === 'function' || value === globalThis || depth > 1) return typeof value;
  const entries = Object.keys(value).slice(0, 6).map((key) => `${key}:${show(value[key], depth + 1)}`);
  return `{${entries}}`;
}

function log(...values) {
  print(values.map((value) => show(value)).join(' '));
  return values[0];
}

// own gives an object that is safe to change or go through, and box one that may be the program's own.
const own = (value) => (Object(value) === value && value !== globalThis ? { ...value } : { x: value });
const isFragile = (value) => value === globalThis || value === list || typeof value === 'function' || value instanceof Error;
const box = (value) => (Object(value) === value && !isFragile(value) ? value : { x: value });
const unlessGlobal = (value) => (value === globalThis ? null : value);
const index = (value) => (typeof value === 'number' ? value & 3 : 0);

function keep(value) {
  kept[turn % 5] = value;
  return value;
}

function* closing(count) {
  try {
    while (count--) yield count;
  } finally {
    log('closed');
  }
}

function settle(result) {
  if (result instanceof Promise) result.then(log, log);
  if (typeof result?.next !== 'function') return log(result);
  log(result.next(), result.next(turn));
  return log([() => result.return(1), () => result.throw(2), () => result.next(3)][turn % 3](), result.next());
}

function exercise(functions) {
  const samples = [0, 1, 2.5, 'x', null, undefined, shared, new Point(1, 2), new Old(3), [4], -7, 2 ** 31, true];
  for (; turn < 70; turn++) {
    for (const f of functions) {
      try {
        settle(f.call(samples[turn % 11], samples[turn % 13], samples[turn % 7], turn));
        log(...kept.map((value) => (typeof value === 'function' ? value() : value)));
      } catch (error) {
        log('threw', error);
      }
      list.length = Math.min(list.length, 3);
      outer = shortened(outer);
      for (const key of Object.keys(shared)) shared[key] = shortened(shared[key]);
    }
  }
}
