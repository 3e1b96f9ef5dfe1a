// What throws, rejects and their opposites accept as an expectation.
const assert = require('node:assert');
const { test } = require('node:test');

const error = Object.assign(new RangeError('too large'), { code: 'LARGE', detail: { limit: 1 } });
const fail = () => {
  throw error;
};
const failedAssertion = { code: 'ERR_ASSERTION' };

test('an error is matched by class, pattern, fields, example or function', async () => {
  const matching = [RangeError, /large/, { code: /^L/, detail: { limit: 1 } }, new RangeError('too large'), (thrown) => thrown === error];
  const others = [TypeError, /small/, { detail: { limit: 2 } }, new TypeError('too large'), () => 'truthy'];
  for (const expected of matching) {
    assert.throws(fail, expected);
    await assert.rejects(async () => fail(), expected);
  }
  for (const expected of others) {
    assert.throws(() => assert.throws(fail, expected), failedAssertion);
    await assert.rejects(assert.rejects(async () => fail(), expected), failedAssertion);
  }
});

test('a string that could be meant as the expectation is refused', () => {
  assert.throws(() => assert.throws(fail, 'too large'), { code: 'ERR_AMBIGUOUS_ARGUMENT' });
  assert.throws(() => assert.throws(fail, {}), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => assert.throws(fail, 1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('doesNotThrow lets through an error that it was not asked about', () => {
  assert.throws(() => assert.doesNotThrow(fail, RangeError), failedAssertion);
  assert.throws(() => assert.doesNotThrow(fail, /large/), failedAssertion);
  assert.throws(() => assert.doesNotThrow(fail, TypeError), (thrown) => thrown === error);
});

test('ifError keeps the frames of the first error', () => {
  const origin = () => new Error('first');
  const first = origin();
  assert.throws(() => assert.ifError(first), { message: 'ifError got unwanted exception: first', stack: /at origin/ });
});

test('rejects wants a promise', async () => {
  await assert.rejects(assert.rejects(() => 1), { code: 'ERR_INVALID_RETURN_VALUE' });
  await assert.rejects(assert.rejects(Promise.resolve()), { message: 'Missing expected rejection.' });
});
