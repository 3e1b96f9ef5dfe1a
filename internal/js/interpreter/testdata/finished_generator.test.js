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
  for (let round = 0; round < 200; round++) {
    Buffer.alloc(4e6);
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  const alive = references.filter((reference) => reference.deref());
  if (process.versions.gonode) assert.ok(alive.length <= 5, `${kept.length} finished calls keep ${alive.length} objects`);
})().then(mustCall());
