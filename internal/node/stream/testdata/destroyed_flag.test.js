// Old packages set the property instead of calling destroy, even while the stream is being constructed.
const assert = require('node:assert');
const { Readable } = require('node:stream');
const { mustCall } = require('../../../../testdata/must_call.js');

const stream = new Readable({ construct: (done) => done() });
stream.destroyed = true;
setImmediate(mustCall(() => assert.strictEqual(stream.closed, false)));
