// Bodies of 4 MB, read whole and as streams.
const lanes = require('./support/lanes.cjs');
const body = Buffer.alloc(4 << 20, 'x');
const server = require('node:http').createServer((req, res) => res.end(body));
server.listen(0, '127.0.0.1', async () => {
  console.log(await lanes(4, 48, async (i) => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
    if (i % 2) return (await response.arrayBuffer()).byteLength;
    let bytes = 0;
    for await (const chunk of response.body) bytes += chunk.length;
    return bytes;
  }));
  server.close();
});
