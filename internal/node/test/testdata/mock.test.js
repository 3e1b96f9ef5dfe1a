const assert = require('node:assert');
const { test, mock } = require('node:test');

test('a mock function records calls and swaps implementations', () => {
  const add = mock.fn((a, b) => a + b, () => 'mocked', { times: 1 });
  add.mock.mockImplementationOnce(() => { throw new Error('once'); }, 2);
  assert.deepStrictEqual([add(1, 2), add(1, 2), add.length], ['mocked', 3, 2]);
  assert.throws(add, /once/);
  assert.deepStrictEqual(add.mock.calls.map((call) => [call.arguments, call.result, call.error?.message]),
    [[[1, 2], 'mocked', undefined], [[1, 2], 3, undefined], [[], undefined, 'once']]);
});

test('methods and accessors are restored after their test', async (t) => {
  const target = { name: () => 'real', get size() { return 1; } };
  await t.test('inner', (inner) => {
    inner.mock.method(target, 'name', () => 'fake');
    inner.mock.getter(target, 'size', () => 2);
    assert.deepStrictEqual([target.name(), target.size], ['fake', 2]);
    assert.strictEqual(target.name.mock.calls[0].this, target);
  });
  assert.deepStrictEqual([target.name(), target.size], ['real', 1]);
});
