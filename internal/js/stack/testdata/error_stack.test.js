const assert = require('assert');
const { mustCall } = require('../../../../testdata/must_call.js');
const frames = (error) => error.stack.split('\n').slice(1);

function make() { return new Error('made'); }
assert.strictEqual(make().stack.split('\n')[0], 'Error: made');
assert.strictEqual(frames(make())[0], `    at make (${__filename}:5:26)`);
assert.ok(frames(make())[1].includes(`${__filename}:8:18`));
assert.deepStrictEqual(Object.getOwnPropertyNames(make()), ['stack', 'message']);

// A subclass's constructor is left out, and its name shows.
class Custom extends Error {
  constructor() {
    super('custom');
    this.name = 'Custom';
  }
}
function makeCustom() { return new Custom(); }
assert.match(makeCustom().stack, /^Custom: custom\n {4}at makeCustom /);

// The engine's own errors get the same stack, and V8's wording.
function readFrom(value) { return value.field; }
assert.throws(() => readFrom(null), { stack: /^TypeError: Cannot read properties of null \(reading 'field'\)\n {4}at readFrom / });
assert.throws(() => readFrom(), { message: "Cannot read properties of undefined (reading 'field')" });
assert.throws(() => assert.missing(), { message: 'assert.missing is not a function' });

function inner(target) { Error.captureStackTrace(target, inner); }
function outer(target) { inner(target); return target; }
assert.match(outer({ name: 'Plain', message: 'object' }).stack, /^Plain: object\n {4}at outer /);
assert.match(frames(outer(make()))[0], /at outer /);

Error.stackTraceLimit = 1;
assert.strictEqual(frames(make()).length, 1);
Error.stackTraceLimit = 0;
assert.strictEqual(make().stack, 'Error: made');
Error.stackTraceLimit = 10;

const original = Error.prepareStackTrace;
Error.prepareStackTrace = (error, sites) => sites;
const [site] = make().stack;
Error.prepareStackTrace = original;
assert.deepStrictEqual(
  [site.getFunctionName(), site.getFileName(), site.getLineNumber(), site.getColumnNumber(), site.isNative()],
  ['make', __filename, 5, 26, false]);

const assigned = make();
assigned.stack = 'mine';
assert.strictEqual(assigned.stack, 'mine');
assert.match(Object.freeze(make()).stack, /at make/);

// Frames are named as V8 names them.
class Parser {
  constructor() { this.failure = this.parse(); }
  parse() { return helpers.report(); }
}
const helpers = { report() { return new Error(); } };
const labels = (error) => frames(error).map((line) => /at (.*) \(/.exec(line)?.[1]);
assert.deepStrictEqual(labels(new Parser().failure).slice(0, 4), ['Object.report', 'Parser.parse', 'new Parser', 'Object.<anonymous>']);

async function failLater() { await null; throw new Error(); }
async function waitFor() { await failLater(); }
waitFor().catch(mustCall((error) => assert.strictEqual(labels(error).at(-1), 'async waitFor')));
