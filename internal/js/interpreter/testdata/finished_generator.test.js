// A generator or an async call that has finished keeps nothing, however it ended.
const assert = require('node:assert');
const { mustCall } = require('../../../../testdata/must_call.js');

function* hold(argument) {
  const local = {};
  references.push(new WeakRef(argument), new WeakRef(local));
  yield () => local;
}

async function holdAndWait(argument) {
  references.push(new WeakRef(argument));
  await null;
}

const references = [];
const endings = [(generator) => generator.next(), (generator) => generator.return()];
const kept = [];
for (let i = 0; i < 20; i++) {
  const generator = hold({});
  generator.next();
  endings[i % 2](generator);
  kept.push(generator, holdAndWait({}));
}

(async () => {
  const alive = () => references.filter((reference) => reference.deref()).length;
  for (let round = 0; round < 300 && (round % 20 !== 0 || alive() > 5); round++) {
    Buffer.alloc(4e6);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  assert.strictEqual(kept.length, 40);
  // Node keeps them, even after a forced collection.
  if (process.versions.gonode) assert.ok(alive() <= 5, `${alive()} are retained`);
})().then(mustCall());
