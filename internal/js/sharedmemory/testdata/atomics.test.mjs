import assert from 'node:assert';

const buffer = new SharedArrayBuffer(16);
const words = new Int32Array(buffer);
assert.ok(words.buffer instanceof SharedArrayBuffer && !(buffer instanceof ArrayBuffer));
assert.strictEqual(buffer.slice(-4).byteLength, 4);

assert.deepStrictEqual([Atomics.store(words, 0, 5.9), Atomics.sub(words, 0, 7), Atomics.load(words, 0)], [5, 5, -2]);
assert.deepStrictEqual([Atomics.compareExchange(words, 0, -2, 1), Atomics.compareExchange(words, 0, -2, 9), words[0]], [-2, 1, 1]);
assert.strictEqual(new Int32Array(structuredClone(buffer)).fill(3, 1, 2)[1], words[1]);

const big = new BigUint64Array(1);
assert.deepStrictEqual([Atomics.sub(big, 0, 1n), big[0]], [0n, 2n ** 64n - 1n]);
assert.throws(() => Atomics.load(words, 4), RangeError);
assert.throws(() => Atomics.load(new Float64Array(1), 0), TypeError);

assert.deepStrictEqual([Atomics.wait(words, 0, 0), Atomics.wait(words, 0, 1, 1)], ['not-equal', 'timed-out']);

const alive = setInterval(() => {}, 1000);
const { value } = Atomics.waitAsync(words, 0, 1);
assert.deepStrictEqual([Atomics.notify(words, 1), Atomics.notify(words, 0)], [0, 1]);
assert.strictEqual(await value, 'ok');
clearInterval(alive);
