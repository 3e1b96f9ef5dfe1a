// Readable.from, an async generator as a stage, and for await.
const { Readable, PassThrough } = require('node:stream');
const { pipeline } = require('node:stream/promises');
function* numbers() { for (let i = 0; i < 100000; i++) yield i; }
pipeline(
  Readable.from(numbers()),
  async function* (source) { for await (const n of source) yield n * 2; },
  new PassThrough({ objectMode: true }),
  async (source) => {
    let sum = 0;
    for await (const n of source) sum += n;
    return sum;
  },
).then(console.log);
