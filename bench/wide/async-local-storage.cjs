// A context for each task, read after each kind of wait.
const { AsyncLocalStorage } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
require('./support/lanes.cjs')(50, 80000, (id) => storage.run({ id }, async () => {
  await null;
  const first = storage.getStore().id;
  await new Promise(setImmediate);
  return first + storage.getStore().id;
})).then(console.log);
