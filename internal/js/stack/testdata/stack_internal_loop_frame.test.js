// No frame of the runtime comes between a thrower and its async callers.
async function inner() { await null; throw new Error('x'); }
async function outer() { await inner(); }
outer().catch((e) => console.log(e.stack.replaceAll(__filename, 'FILE')));
require('node:fs/promises').readFile(__filename + '.none').catch((e) => console.log(/node:internal\/loop/.test(e.stack)));
