// Many short pipelines.
const { Readable, PassThrough, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
require('./support/lanes.cjs')(4, 4000, async () => {
  let bytes = 0;
  const sink = new Writable({ write(chunk, _, done) { bytes += chunk.length; done(); } });
  await pipeline(Readable.from(['one', 'two', 'three']), new PassThrough(), sink);
  return bytes;
}).then(console.log);
