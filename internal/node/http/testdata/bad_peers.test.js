// What a server makes of malformed requests, and a client of malformed responses,
// whether they arrive whole or a byte at a time. The expected output is Node 24's.
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { setImmediate } = require('node:timers/promises');

const long = 'a'.repeat(17_000);
const chunked = 'Transfer-Encoding: chunked\r\n';

// What follows the start line, in either direction.
const messages = {
  'length then coding': `Content-Length: 1\r\n${chunked}\r\n0\r\n\r\n`,
  'coding then length': `${chunked}Content-Length: 1\r\n\r\n0\r\n\r\n`,
  'repeated length': 'Content-Length: 1\r\nContent-Length: 1\r\n\r\na',
  'list of lengths': 'Content-Length: 1, 1\r\n\r\na',
  'plus length': 'Content-Length: +1\r\n\r\na',
  'minus length': 'Content-Length: -1\r\n\r\na',
  'empty length': 'Content-Length:\r\n\r\n',
  'padded length': 'Content-Length:  01 \r\n\r\na',
  'overflowing length': 'Content-Length: 18446744073709551616\r\n\r\n',
  'short body': 'Content-Length: 5\r\n\r\nab',
  'unknown coding': 'Transfer-Encoding: xchunked\r\n\r\n0\r\n\r\n',
  'chunked first': 'Transfer-Encoding: chunked, gzip\r\n\r\n0\r\n\r\n',
  'chunked twice': `${chunked}${chunked}\r\n0\r\n\r\n`,
  'bare LF after a value': 'A: b\nContent-Length: 0\r\n\r\n',
  'bare LF after the head': 'Content-Length: 0\r\n\n',
  'bare CR in a value': 'A: b\rc\r\nContent-Length: 0\r\n\r\n',
  'folded field': 'A: b\r\n c\r\nContent-Length: 0\r\n\r\n',
  'space before colon': 'Content-Length : 0\r\n\r\n',
  'empty name': ': b\r\n\r\n',
  'no colon': 'A\r\n\r\n',
  'NUL in a value': 'A: b\0\r\n\r\n',
  'long field': `A: ${long}\r\n\r\n`,
  'many fields': `${'Aaaa: bbbb\r\n'.repeat(2500)}\r\n`,
  'overflowing chunk': `${chunked}\r\n10000000000000000\r\n`,
  'signed chunk': `${chunked}\r\n+1\r\na\r\n0\r\n\r\n`,
  'prefixed chunk': `${chunked}\r\n0x1\r\na\r\n0\r\n\r\n`,
  'spaced chunk': `${chunked}\r\n1 \r\na\r\n0\r\n\r\n`,
  'bare LF after a size': `${chunked}\r\n1\na\r\n0\r\n\r\n`,
  'bare LF after a chunk': `${chunked}\r\n1\r\na\n0\r\n\r\n`,
  'overlong chunk': `${chunked}\r\n1\r\nab\r\n0\r\n\r\n`,
  'good extensions': `${chunked}\r\n1;a=b;c="d;\\"e";f\r\na\r\n0\r\n\r\n`,
  'empty extension': `${chunked}\r\n1;\r\na\r\n0\r\n\r\n`,
  'spaced extension': `${chunked}\r\n1; a\r\na\r\n0\r\n\r\n`,
  'separator in an extension': `${chunked}\r\n1;a=(\r\na\r\n0\r\n\r\n`,
  'open quote in an extension': `${chunked}\r\n1;a="\r\na\r\n0\r\n\r\n`,
  'bare LF in an extension': `${chunked}\r\n1;a\nb\r\na\r\n0\r\n\r\n`,
  'long extension': `${chunked}\r\n1;${long}\r\na\r\n0\r\n\r\n`,
  'long trailer': `${chunked}\r\n0\r\nA: ${long}\r\n\r\n`,
  'length in a trailer': `${chunked}\r\n0\r\nContent-Length: 1\r\n\r\n`,
};
const requestLines = ['get / HTTP/1.1\r', 'GET /a b HTTP/1.1\r', 'GET /\x01 HTTP/1.1\r', 'GET / HTTP/1.2\r', 'GET / HTTP/1.1', 'GET a HTTP/1.1\r'];
const statusLines = ['HTTP/1.1 20 OK\r', 'HTTP/1.1 2000 OK\r', 'HTTP/1.1 200\r', 'HTTP/1.1 200 OK', 'HTTP/3.1 200 OK\r', 'SSH-2.0\r'];

// Resolves to what the receiver saw of a message that is cut into pieces of a given size.
async function feed(text, size, attach) {
  const seen = [];
  const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() }).on('error', () => {});
  const note = (error) => seen.push(error.code);
  const read = (message) => {
    let body = '';
    message.on('data', (data) => { body += data; }).on('end', () => seen.push(JSON.stringify(body))).on('error', note);
  };
  attach(socket, read, note);
  await setImmediate();
  for (let i = 0; i < text.length && !socket.destroyed; i += size) socket.push(Buffer.from(text.slice(i, i + size), 'latin1'));
  await setImmediate();
  socket.push(null);
  await setImmediate();
  socket.destroy();
  return seen[0];
}

function asServer(socket, read, note) {
  http.createServer(read).on('clientError', (error) => { note(error); socket.destroy(); }).emit('connection', socket);
}

function asClient(socket, read, note) {
  http.get({ createConnection: () => socket }, read).on('error', note);
}

async function outcome(text, attach) {
  const whole = await feed(text, text.length, attach);
  const split = await feed(text, text.length < 1000 ? 1 : 997, attach);
  return whole === split ? whole : `${whole}, but ${split} when split`;
}

async function statusFor(server, text) {
  const socket = net.connect(server.address().port, '127.0.0.1').end(text, 'latin1');
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return reply.toString('latin1', 9, 12);
}

function codeOf(attempt) {
  try {
    attempt();
  } catch (error) {
    return error.code;
  }
}

async function main() {
  const server = http.createServer({ connectionsCheckingInterval: 20 }, (req, res) => req.resume().on('end', () => res.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  for (const [name, rest] of Object.entries(messages)) {
    const request = `POST / HTTP/1.1\r\nHost: a\r\n${rest}`;
    const response = `HTTP/1.1 200 OK\r\n${rest}`;
    console.log(`${name}:`, await statusFor(server, request), await outcome(request, asServer), await outcome(response, asClient));
  }
  for (const line of requestLines) console.log(JSON.stringify(line), await outcome(`${line}\nHost: a\r\n\r\n`, asServer));
  for (const line of statusLines) console.log(JSON.stringify(line), await outcome(`${line}\nContent-Length: 0\r\n\r\n`, asClient));

  server.headersTimeout = server.requestTimeout = 40;
  for (const start of ['GET / HTTP/1.1\r\nHo', 'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nslow']) {
    const socket = net.connect(server.address().port, '127.0.0.1');
    socket.write(start);
    console.log('stalled:', `${await once(socket, 'data')}`.slice(9, 12));
    socket.destroy();
  }
  server.close();

  for (const text of ['a\rb', 'a\nb', 'a\u010ab']) {
    const response = () => new http.ServerResponse({ method: 'GET' });
    const request = (options) => () => http.request({ createConnection: () => new Duplex(), ...options });
    console.log(JSON.stringify(text), ...[
      () => response().setHeader('A', text),
      () => response().setHeader(text, 'b'),
      () => response().appendHeader('A', ['b', text]),
      () => response().writeHead(200, text),
      () => response().writeHead(200, ['A', text]),
      () => response().addTrailers({ A: text }),
      request({ path: text }),
      request({ method: text }),
      request({ headers: { A: text } }),
    ].map(codeOf));
  }
}

main();
