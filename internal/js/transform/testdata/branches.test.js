// A break or continue that never runs, or that a finally block overrides, changes nothing.
const assert = require('node:assert');
const vm = require('node:vm');

const loops = [
  'outer: for (let i = 0; i < 3; i++) { BODY }',
  'outer: for (const i of [0, 1, 2]) { const copy = i; kept = () => copy; BODY }',
  'var i = -1; outer: while (++i < 3) { try { BODY } finally { kept = i; } }',
  'var i = 0; outer: do { switch (0) { default: BODY } } while (++i < 3);',
];
const places = [
  'if (false) { DEAD }',
  "if ('production' !== 'production') { DEAD }",
  'if (1); else { DEAD }',
  'if (0) { for (let j = 0; j < 3; j++) { kept = () => j; if (null) { DEAD } } }',
  'while (0) { DEAD }',
  'for (; !1; ) { let j; DEAD }',
  'for (;;) { break; DEAD }',
  'inner: { break inner; if (kept) { DEAD } }',
  'inner: try { DEAD } finally { seen.length = i; break inner; }',
  'switch (0) { default: try { throw 0; } catch { DEAD } finally { seen.length = i; break; } }',
];
const runners = [
  (code) => new Function(`${code}; return seen;`)(),
  (code) => vm.runInThisContext(`{ ${code} }`) && globalThis.seen,
  (code) => eval(code) && eval(`${code}; seen`),
];

for (const loop of loops) {
  for (const place of places) {
    for (const branch of ['break', 'continue', 'break outer', 'continue outer']) {
      // The length of the dead code decides which instruction a stray patch would hit.
      for (const length of [0, 1, 4, 60]) {
        const dead = `${'seen.push(9); '.repeat(length)}${branch};`;
        const code = `var kept, seen = []; ${loop.replace('BODY', `${place.replace('DEAD', dead)} seen.push(i);`)}`;
        for (const run of runners) assert.deepStrictEqual(run(code), [0, 1, 2], code);
      }
    }
  }
}

assert.strictEqual(eval('do { 1; break; 2; continue; } while (true)'), 1);
assert.strictEqual(eval('do { 1; if (false) break; } while (false)'), undefined);
assert.strictEqual(eval('do { if (true) { 2; break; } } while (true)'), 2);
assert.strictEqual(eval('for (;;) { found = f(); break; function f() { for (;;) break; return 3; } } var found; found'), 3);
assert.throws(() => new Function('if (false) { break nowhere; }'), SyntaxError);
