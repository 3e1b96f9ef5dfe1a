// A request that nobody reads ends and closes after its response, watched or not.
const assert = require('node:assert');
const http = require('node:http');
const { once } = require('node:events');

const requests = [];
const events = [];
const watch = (req, when) => req.on('end', () => events.push(`${when} end`)).on('close', () => events.push(`${when} close`));
const server = http.createServer((req, res) => {
  requests.push(req);
  if (req.url === '/finish') res.on('finish', () => watch(req, 'finish'));
  res.end();
  if (req.url === '/tick') process.nextTick(watch, req, 'tick');
});

server.listen(0, '127.0.0.1', async () => {
  for (const path of ['/', '/finish', '/tick']) {
    const [res] = await once(http.get({ host: '127.0.0.1', port: server.address().port, path }), 'response');
    await once(res.resume(), 'end');
  }
  server.close();
});

process.on('exit', () => {
  assert.deepStrictEqual(events, ['finish end', 'finish close', 'tick end', 'tick close']);
  for (const { complete, aborted, destroyed, closed, readableEnded, readableFlowing } of requests) {
    assert.deepStrictEqual([complete, aborted, destroyed, closed, readableEnded, readableFlowing], [true, false, true, true, true, true]);
  }
});
