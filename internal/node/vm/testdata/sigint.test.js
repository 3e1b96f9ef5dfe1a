// The SIGINT that stops a script does not also reach the process's listeners.
const assert = require('node:assert');
const vm = require('node:vm');
const { mustCall } = require('../../../../testdata/must_call.js');

const heard = [];
const alive = setInterval(() => {}, 1000);
process.on('SIGINT', (name) => heard.push(name));
process.on('SIGUSR2', mustCall(() => {
  assert.deepStrictEqual(heard, []);
  assert.strictEqual(process.listenerCount('SIGINT'), 1);
  clearInterval(alive);
}));
assert.throws(() => vm.runInThisContext('process.kill(process.pid, "SIGINT"); for (;;);', { breakOnSigint: true }), {
  code: 'ERR_SCRIPT_EXECUTION_INTERRUPTED',
});
process.kill(process.pid, 'SIGUSR2');
