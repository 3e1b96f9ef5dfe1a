// What libraries that mock HTTP rely on.
const assert = require('node:assert');
const http = require('node:http');
const { HTTPParser, methods } = require('_http_common');

function record(type, ...chunks) {
  const seen = [];
  const parser = new HTTPParser();
  parser.initialize(type, {});
  parser[HTTPParser.kOnHeadersComplete] = (_major, _minor, fields, method, url, status) => {
    seen.push(status ?? `${methods[method]} ${url}`, fields);
  };
  parser[HTTPParser.kOnBody] = (body) => seen.push(String(body));
  parser[HTTPParser.kOnHeaders] = (trailers) => seen.push(trailers);
  parser[HTTPParser.kOnMessageComplete] = () => seen.push('end');
  for (const chunk of chunks) {
    const result = parser.execute(Buffer.from(chunk));
    if (result !== chunk.length) return result.code ?? result;
  }
  parser.finish();
  return seen;
}

const { REQUEST, RESPONSE } = HTTPParser;
assert.deepStrictEqual(record(REQUEST, 'PUT /a HTTP/1.1\r\nTransfer-', 'Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\nSum: 1\r\n\r\n'),
  ['PUT /a', ['Transfer-Encoding', 'chunked'], 'hi', ['Sum', '1'], 'end']);
assert.deepStrictEqual(record(RESPONSE, 'HTTP/1.0 200 OK\r\n\r\nall'), [200, [], 'all', 'end']);
assert.strictEqual(record(REQUEST, '!'), 'HPE_INVALID_METHOD');

const upgrade = 'GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n';
assert.strictEqual(record(REQUEST, `${upgrade}not HTTP`), upgrade.length);

// A request that inherits from ClientRequest, but runs only OutgoingMessage's constructor.
const fake = Object.create(http.ClientRequest.prototype);
http.OutgoingMessage.call(fake);
fake.method = undefined;
fake.method = 'GET';
fake.path = '/a';
fake.setNoDelay(true);
fake.setHeader('accept', 'text/plain');
assert.strictEqual(fake.setTimeout(100), fake);
assert.deepStrictEqual([fake.method, fake.path, fake.getHeader('accept')], ['GET', '/a', 'text/plain']);
fake.abort();
assert(fake.aborted && fake.destroyed);
