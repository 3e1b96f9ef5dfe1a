// The other scripts prove nothing unless must_call.js can fail them.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');

const helpers = JSON.stringify(require.resolve('./must_call.js'));

function exitCodeOf(source) {
  return spawnSync(process.execPath, ['-e', `const { mustCall, mustCallAtLeast, mustNotCall } = require(${helpers}); ${source}`]).status;
}

assert.equal(exitCodeOf('setImmediate(mustCall()); [1, 2].map(mustCallAtLeast()); mustNotCall()'), 0);
assert.equal(exitCodeOf('new Promise(() => {}).then(mustCall())'), 1);
assert.equal(exitCodeOf('[1, 2].map(mustCall())'), 1);
assert.equal(exitCodeOf('mustCallAtLeast(); process.exit(0)'), 1);
assert.equal(exitCodeOf('mustNotCall()()'), 1);
