const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { assert: checks, test } = require('node:test');

checks.register('isNamed', function isNamed(name) {
  assert.strictEqual(this.name, name);
});

test('custom', (t) => {
  t.plan(1);
  t.assert.isNamed('custom');
});

test('an expected failure passes, and nothing else does', () => {
  const { status, stdout } = spawnSync(process.execPath, ['--test-reporter=tap', '-e', `
    const test = require('node:test');
    const fail = () => { throw new Error('broken'); };
    test.expectFailure('fails', fail);
    test.expectFailure('passes', () => {});
    test('matches', { expectFailure: { label: 'known', match: /broken/ } }, fail);
    test('differs', { expectFailure: /other/ }, fail);
  `], { encoding: 'utf8' });
  assert.strictEqual(status, 1);
  assert.deepStrictEqual(stdout.match(/^(not )?ok.*/gm), [
    'ok 1 - fails # EXPECTED FAILURE',
    'not ok 2 - passes # EXPECTED FAILURE',
    'ok 3 - matches # EXPECTED FAILURE known',
    'not ok 4 - differs # EXPECTED FAILURE',
  ]);
});

test('a mocked property records its uses', (t) => {
  const settings = { level: 1 };
  const { mock } = t.mock.property(settings, 'level', 2);
  mock.mockImplementationOnce(9);
  assert.deepStrictEqual([settings.level, settings.level], [9, 2]);
  settings.level = 3;
  assert.deepStrictEqual(mock.accesses.map(({ type, value }) => `${type} ${value}`), ['get 9', 'get 2', 'set 3']);
  mock.restore();
  assert.strictEqual(settings.level, 1);
  assert.throws(() => t.mock.property(settings, 'missing'), { code: 'ERR_INVALID_ARG_VALUE' });
});
