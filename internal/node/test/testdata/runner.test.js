const assert = require('node:assert');
const { spawnSync } = require('node:child_process');

// Runs body as a test file, and returns its exit code and output without timings.
function run(body) {
  const { status, stdout } = spawnSync(process.execPath, ['-e', `(${body})(require('node:test'))`], { encoding: 'utf8' });
  return { status, output: stdout.replace(/ \([\d.]+ms\)/g, '') };
}

const ordered = run(({ describe, it, before, after, beforeEach, afterEach }) => {
  const steps = [];
  describe('suite', () => {
    before(() => steps.push('before'));
    beforeEach((t) => steps.push(`+${t.name}`));
    afterEach((t) => steps.push(`-${t.name}`));
    after(() => steps.push('after'));
    it('first', (t, done) => { setImmediate(done); });
    it('second', (t) => t.test('inner', () => {}));
    it.skip('skipped', () => steps.push('never'));
  });
  process.on('exit', () => console.log(steps.join(' ')));
});
assert.strictEqual(ordered.status, 0);
assert.match(ordered.output, /before \+first -first \+second \+inner -inner -second after/);
assert.match(ordered.output, /▶ suite\n {2}✔ first\n {2}▶ second\n {4}✔ inner\n {2}✔ second\n {2}﹣ skipped # SKIP\n✔ suite/);

for (const failing of [
  (test) => test('throws', () => { throw new Error('thrown'); }),
  (test) => test('rejects', (t) => { t.test('inner', () => Promise.reject(new Error('rejected'))); }),
  (test) => test('calls back', (t, done) => done(new Error('passed'))),
  (test) => test('throws later', () => new Promise(() => setImmediate(() => { throw new Error('late'); }))),
  (test) => test('times out', { timeout: 1 }, () => new Promise((resolve) => setTimeout(resolve, 200))),
  (test) => test('misses its plan', (t) => t.plan(1)),
  (test) => test('has a failing hook', (t) => t.after(() => { throw new Error('hook'); })),
]) {
  const { status, output } = run(failing);
  assert.strictEqual(status, 1, `${failing}`);
  assert.match(output, /✖ failing tests/);
}
assert.strictEqual(run((test) => test.todo('unfinished', () => { throw new Error('allowed'); })).status, 0);
