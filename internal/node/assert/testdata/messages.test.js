// The expected output is Node's.
const assert = require('node:assert');

const numbers = (length, change) => Array.from({ length }, (_, i) => (i === change ? -1 : i));
const failures = [
  () => assert.ok(1 > 2),
  () => assert(''),
  () => assert.equal(1, 2),
  () => assert.strictEqual(1, 2),
  () => assert.strictEqual(1, 2, 'custom'),
  () => assert.strictEqual('a fairly long text', 'a fairly long test'),
  () => assert.strictEqual('one\ntwo\nthree is longer\n'.repeat(4), 'one\n2\nthree is longer\n'.repeat(4)),
  () => assert.strictEqual({}, {}),
  () => assert.strictEqual(new Error('a'), new Error('b')),
  () => assert.notStrictEqual('same', 'same'),
  () => assert.deepEqual({ a: 1 }, { a: 2 }),
  () => assert.notDeepEqual({ a: 1 }, { a: '1' }),
  () => assert.deepStrictEqual({ a: 1, b: [1, 2], c: new Set([1]) }, { a: 1, b: [1], d: new Set([1]) }),
  () => assert.deepStrictEqual(numbers(30, 20), numbers(30, 3)),
  () => assert.notDeepStrictEqual([1], [1]),
  () => assert.partialDeepStrictEqual({ a: 1, b: 2 }, { b: 3 }),
  () => assert.match('text', /other/),
  () => assert.throws(() => {}, TypeError, 'why'),
  () => assert.throws(() => { throw new RangeError('r'); }, TypeError),
  () => assert.throws(() => { throw new RangeError('r'); }, { name: 'RangeError', message: /x/ }),
  () => assert.throws(() => { throw 1; }, function validate() { return 'no'; }),
  () => assert.doesNotThrow(() => { throw new Error('boom'); }),
  () => assert.ifError('value'),
  () => assert.fail(),
];
for (const fail of failures) {
  assert.throws(fail, (error) => {
    console.log(Object.keys(error).join(), error.operator, error.generatedMessage, error.stack.split('\n')[0]);
    console.log(error.message);
    return error instanceof assert.AssertionError;
  });
}

assert.rejects(assert.rejects(async () => {}), { message: 'Missing expected rejection.' })
  .then(() => assert.rejects(assert.doesNotReject(Promise.reject(new Error('no'))), { operator: 'doesNotReject' }))
  .then(() => console.log('settled'));
