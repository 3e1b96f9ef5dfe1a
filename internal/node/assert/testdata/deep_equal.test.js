// Prints, for each pair, which comparisons accept it. The expected output is Node's.
const assert = require('node:assert');

const cyclic = (extra) => { const o = { extra }; o.self = o; return o; };
const symbol = Symbol('s');
class A { x = 1; }
const pairs = {
  coercion: [{ a: 1 }, { a: '1' }],
  zeros: [[0], [-0]],
  nan: [[NaN], [NaN]],
  classes: [new A(), { x: 1 }],
  nullPrototype: [Object.create(null), {}],
  holes: [[1, , 3], [1, undefined, 3]],
  subsequence: [[1, 2, 3, 4], [2, 4]],
  subset: [{ a: 1, b: { c: 2, d: 3 } }, { b: { d: 3 } }],
  symbols: [{ [symbol]: 1 }, { [symbol]: 2 }],
  arrayExtras: [Object.assign([1], { a: 1 }), [1]],
  arrayLike: [{ 0: 1 }, [1]],
  cycles: [cyclic(1), cyclic(1)],
  differentCycles: [cyclic(1), cyclic(2)],
  dates: [new Date(1), new Date(2)],
  invalidDates: [new Date(NaN), new Date(NaN)],
  patterns: [/a/g, /a/i],
  boxes: [Object(1), Object(2)],
  errors: [new Error('a', { cause: 1 }), new Error('a')],
  sets: [new Set([{ a: 1 }, 2, [3]]), new Set([[3], 2, { a: 1 }])],
  duplicates: [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 1 }, { a: 1 }])],
  looseSets: [new Set([1]), new Set(['1'])],
  maps: [new Map([[{ k: 1 }, 1], [{ k: 1 }, 2]]), new Map([[{ k: 1 }, 2], [{ k: 1 }, 1]])],
  weak: [new WeakMap(), new WeakMap()],
  promises: [Promise.resolve(1), Promise.resolve(1)],
  buffers: [Buffer.from([1]), new Uint8Array([1])],
  floats: [new Float32Array([0]), new Float32Array([-0])],
  memory: [new ArrayBuffer(2), new ArrayBuffer(1)],
  urls: [new URL('http://a/'), new URL('http://b/')],
  proxy: [new Proxy([1], {}), [1]],
};
for (const [name, [actual, expected]] of Object.entries(pairs)) {
  const accepted = ['deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual'].filter((method) => {
    try {
      assert[method](actual, expected);
      return true;
    } catch (error) {
      assert.strictEqual(error.code, 'ERR_ASSERTION');
      return false;
    }
  });
  console.log(name, accepted.join());
}
