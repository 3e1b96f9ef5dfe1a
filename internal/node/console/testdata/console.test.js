const assert = require('node:assert');

console.log('%s is %d', 'answer', 42, { extra: true });
console.group('outer');
console.info('two\nlines');
console.groupCollapsed();
console.dir({ a: { b: { c: 1 } } }, { depth: 0 });
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count();
console.countReset();
console.count();

console.table([{ a: 1, b: 'x' }, { b: '漢字', 3: [1, 2, 3, 4] }, 7]);
console.table({ row: { a: 1, b: 2 } }, ['b', 'missing']);
console.table(new Map([['k', { a: 1, b: 2, c: 3 }]]));
console.table(new Set([1]).values());
console.table([]);
console.table('plain');

// A replaced write sees everything.
const written = [];
const { write } = process.stdout;
process.stdout.write = (text) => written.push(text);
console.log('captured', 1);
process.stdout.write = write;
assert.deepStrictEqual(written, ['captured 1\n']);

// Write errors are ignored only on request.
const broken = { write() { throw new Error('broken'); }, once() {}, removeListener() {} };
new console.Console(broken).log('lost');
assert.throws(() => new console.Console({ stdout: broken, ignoreErrors: false }).log('lost'), /broken/);

const { log, assert: check } = new console.Console({ stdout: process.stdout, colorMode: true, groupIndentation: 1 });
log(1, 'a');
check(false, '%s failed', 'it');
