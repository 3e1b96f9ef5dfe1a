// Built-ins give native promises after a library has taken the global's place.
const assert = require('node:assert');

const Native = Promise;
globalThis.Promise = function Library() {};

const stream = new ReadableStream({ start: (controller) => controller.close() });
const promises = [require('node:fs').promises.stat(__filename), stream.getReader().read()];
for (const promise of promises) assert.strictEqual(Object.getPrototypeOf(promise), Native.prototype);
