/* global order */
const assert = require('assert');
const { createRequire } = require('module');
const { write } = require('./project');
const { mustCall } = require('../../../../testdata/must_call.js');

write({
  'counter.mjs': `
    export let count = 0, { nested: [first] } = { nested: ['first'] };
    export function increment() { count++; return this; }
    export default class {}
    export { count as 'odd name' };`,
  'user.mjs': `
    import Anonymous, { count, increment as bump } from './counter.mjs';
    import * as all from './counter.mjs';
    export * from './counter.mjs';
    export * as again from './counter.mjs';
    export { bump };
    const shadow = (count) => count;
    const text = \`import \${"export"} }\`, pattern = /import['"]/;
    export const receiver = bump(), seen = [count, { count }.count, all.count, shadow(9), Anonymous.name];
    export const assign = () => { count = 5; };
    export const meta = import.meta;`,
  'even.mjs': 'import { odd } from "./odd.mjs"; export function even(n) { return n ? odd(n - 1) : true; } export const late = 1;',
  'odd.mjs': `
    import { even, late } from './even.mjs';
    export const odd = (n) => n ? even(n - 1) : false, early = even(2);
    export let failure; try { late; } catch (error) { failure = error.name; }`,
  'slow.mjs': 'order.push("slow start"); for await (const n of [1]) await n; order.push("slow end");',
  'quick.mjs': 'order.push("quick");',
  'waits.mjs': 'import "./slow.mjs"; import "./quick.mjs"; order.push("waits");',
  'rejects.mjs': 'await null; throw new Error("late");',
  'common.cjs': 'exports.a = 1; Object.defineProperty(exports, "b", { value: 2 }); exports["c" + 1] = 3;',
  'forwards.cjs': 'module.exports = require("./common.cjs");',
  'data.json': { a: 1 },
  'detected.js': 'export default "detected";',
  'typed.mts': 'import type { T } from "./absent"; export const n: number = 1;',
  'missing.mjs': 'import { absent } from "./counter.mjs";',
  'confused.mjs': 'require("os");',
  'literal.cjs': 'const a = 1; module.exports = { a, b: a, c: 3, d: a };',
  'duplicate.mjs': 'export const a = 1; export { a };',
});

const load = (name, options) => import(`${process.cwd()}/${name}`, options);
const local = createRequire(`${process.cwd()}/`);

(async () => {
  const user = await load('user.mjs');
  assert.deepStrictEqual(user.seen, [1, 1, 1, 9, 'default']);
  assert.strictEqual(user.receiver, undefined);
  user.bump();
  assert.deepStrictEqual([user.count, user.again['odd name'], user.first, 'default' in user], [2, 2, 'first', false]);
  assert.throws(user.assign, TypeError);
  assert.strictEqual(Reflect.set(user, 'count', 0), false);
  assert.strictEqual(Object.prototype.toString.call(user), '[object Module]');
  assert.deepStrictEqual([user.meta.dirname, user.meta.resolve('./a b')], [process.cwd(), `file://${process.cwd()}/a%20b`]);
  assert.notStrictEqual(await load('user.mjs?again'), user);

  await load('even.mjs');
  assert.deepStrictEqual([local('./odd.mjs').early, local('./odd.mjs').failure], [true, 'ReferenceError']);

  assert.throws(() => local('./rejects.mjs'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  globalThis.order = [];
  await load('waits.mjs');
  assert.deepStrictEqual(order, ['slow start', 'quick', 'slow end', 'waits']);
  await assert.rejects(load('rejects.mjs?1'), { message: 'late' });
  await assert.rejects(load('rejects.mjs?1'), { message: 'late' });

  const common = await load('forwards.cjs');
  assert.deepStrictEqual([common.a, common.b, common.c1, common.default.c1], [1, 2, undefined, 3]);
  assert.deepStrictEqual({ ...local('./detected.js') }, { __esModule: true, default: 'detected' });
  assert.strictEqual((await load('data.json', { with: { type: 'json' } })).default, local('./data.json'));
  assert.strictEqual((await load('typed.mts')).n, 1);
  assert.strictEqual((await import('data:text/javascript,export default 7')).default, 7);
  assert.strictEqual((await new Function('return import("node:assert")')()).ok, assert.ok);

  await assert.rejects(load('data.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  await assert.rejects(load('counter'), { code: 'ERR_MODULE_NOT_FOUND' });
  await assert.rejects(load(''), { code: 'ERR_UNSUPPORTED_DIR_IMPORT' });
  await assert.rejects(load('missing.mjs'), { name: 'SyntaxError', message: /does not provide an export named 'absent'/ });
  await assert.rejects(load('duplicate.mjs'), { name: 'SyntaxError', message: "Duplicate export of 'a'" });
  await assert.rejects(load('confused.mjs'), { message: /in ES module scope, you can use import instead/ });
  assert.deepStrictEqual(Object.keys(await load('literal.cjs')), ['a', 'b', 'default', 'module.exports']);
})().then(mustCall());
