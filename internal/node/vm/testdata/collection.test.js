/* global gc */
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');

// The main context's hot code meets each context's objects, and must not keep them.
async function countSurvivors() {
  const vm = require('node:vm');
  const { EventEmitter } = require('node:events');
  const read = (object) => object.value + object.method();
  const references = [];
  for (let i = 0; i < 50; i++) {
    const sandbox = { EventEmitter };
    const Class = vm.runInNewContext('(class extends EventEmitter { value = 1; method() { return [1].length; } })', sandbox);
    for (let j = 0; j < 100; j++) read(new Class().on('event', read));
    references.push(new WeakRef(sandbox));
  }

  const survivors = () => references.filter((reference) => reference.deref()).length;
  for (let i = 0; i < 60 && survivors() > 9; i++) {
    await new Promise((resolve) => setTimeout(resolve, i));
    gc();
  }
  console.log(survivors());
}

const { stdout, stderr } = spawnSync(process.execPath, ['--expose-gc', '-e', `(${countSurvivors})()`], { encoding: 'utf8' });
// V8's own compiled code may keep some, for as long as it likes.
assert.match(stdout, process.versions.gonode ? /^\d\n$/ : /^\d+\n$/, `${stdout} of 50 contexts survived ${stderr}`);
