const assert = require('node:assert');
const { describe, test } = require('node:test');
const timers = require('node:timers/promises');

describe('suite', () => {
  test('needs a slow machine', async () => {
    assert.equal(await Promise.race([timers.setTimeout(1, 'timer'), timers.setImmediate('immediate')]), 'timer');
  });
});

test('right', () => assert.equal(1 + 1, 2));
test('wrong', () => assert.equal(1 + 1, 3));
test.todo('unwritten', () => assert.fail());
