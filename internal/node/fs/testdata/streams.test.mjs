// File streams: content, events, ranges, and the functions that they go through.
import assert from 'node:assert';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

const content = Buffer.from(Array.from({ length: 200_000 }, (_, i) => i % 251));
fs.writeFileSync('source', content);
await Promise.all(['one', 'two'].map((name) => pipeline(fs.createReadStream('source'), fs.createWriteStream(name))));
assert.ok(fs.readFileSync('one').equals(content) && fs.readFileSync('two').equals(content));

const output = fs.createWriteStream('letters', { encoding: 'hex' });
const events = [];
for (const name of ['open', 'ready', 'finish', 'close']) output.on(name, () => events.push(name));
output.write('6162');
output.end('636465');
await once(output, 'close');
assert.deepStrictEqual([events, output.bytesWritten, output.fd], [['open', 'ready', 'finish', 'close'], 5, null]);
assert.strictEqual(await text(fs.createReadStream('letters', { start: 1, end: 3, highWaterMark: 2 })), 'bcd');

// A short write is continued, not dropped.
const write = (fd, data, offset, length, position, done) => fs.write(fd, data, offset, 1, position, done);
await once(fs.createWriteStream('short', { fs: { open: fs.open, close: fs.close, write } }).end('whole'), 'close');
assert.strictEqual(fs.readFileSync('short', 'utf8'), 'whole');

const handle = await fs.promises.open('letters');
const input = handle.createReadStream().resume();
await once(input, 'close');
assert.strictEqual(handle.fd, -1);

await assert.rejects(text(fs.createReadStream('missing')), { code: 'ENOENT' });
if (fs.existsSync('/dev/full')) await assert.rejects(pipeline(['x'], fs.createWriteStream('/dev/full')), { code: 'ENOSPC' });
