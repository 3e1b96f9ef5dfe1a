// Native classes take shortcuts past their own methods, which must end when a script overrides one. For each class
// this overrides one method at a time, in each of three places, and prints the calls. overrides.out is Node's output.
'use strict';
const crypto = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const stream = require('node:stream');
const zlib = require('node:zlib');
const { once } = require('node:events');

process.noDeprecation = true;

// Large enough for a pipe to lend its buffer, and small enough for one packet.
const body = Buffer.alloc(6000, 'overridden ');
fs.writeFileSync('input', body);

const METHODS = `emit push unshift read _read resume pause isPaused unpipe setEncoding
  write _write _writev end _final cork uncork setDefaultEncoding _construct destroy _destroy _transform _flush
  flush close update connect destroySoon setTimeout _onTimeout setNoDelay setKeepAlive ref unref
  _dump setHeader getHeader removeHeader appendHeader writeHead writeContinue _implicitHeader _storeHeader _send _writeRaw
  _finish assignSocket detachSocket onSocket closeIdleConnections`.split(/\s+/);

// How often these are called depends on timing, or on how output is cut into pieces.
const UNCOUNTED = new Set(['read', '_read', 'resume', 'pause', 'cork', 'uncork', '_send', '_writeRaw', 'getHeader']);
const CARRIES_DATA = new Set(['push', 'write', '_write', '_transform', 'update']);

function summarise(method, calls, { compresses }) {
  if (method === 'emit') {
    const names = calls.map(([name]) => name).filter((name) => typeof name === 'string');
    return `emit(${[...new Set(names)].sort()})`;
  }
  if (UNCOUNTED.has(method)) return method;
  if (!CARRIES_DATA.has(method)) return `${method}*${calls.length}`;
  const size = calls.reduce((sum, [chunk]) => sum + (chunk?.length ?? 0), 0);
  const ended = calls.some(([chunk]) => chunk === null);
  const shown = compresses && size > 0 && size !== body.length ? 'compressed' : size;
  return `${method}(${shown}${ended ? ',null' : ''})`;
}

// Each place gives a scenario the class to construct, and a function to pass its instance through.
const places = {
  subclass(Base, method, spy) {
    class Derived extends Base {}
    Derived.prototype[method] = spy(Base.prototype[method]);
    // An object that the runtime has made is re-parented, as Express does.
    const adopt = (object) => (object instanceof Derived ? object : Object.setPrototypeOf(object, Derived.prototype));
    return { Class: Derived, adopt };
  },

  prototype(Base, method, spy) {
    let owner = Base.prototype;
    while (!Object.hasOwn(owner, method)) owner = Object.getPrototypeOf(owner);
    const original = owner[method];
    owner[method] = spy(original);
    return { Class: Base, adopt: (object) => object, restore: () => { owner[method] = original; } };
  },

  instance(Base, method, spy) {
    return { Class: Base, adopt: (object) => Object.assign(object, { [method]: spy(object[method]) }) };
  },
};

async function observe(scenario, place, method) {
  const calls = [];
  let subject;
  const spy = (original) => function overriding(...args) {
    if (this === subject) calls.push(args);
    return original.apply(this, args);
  };
  const { Class, adopt, restore } = place(scenario.Base, method, spy);
  const stalled = setTimeout(() => { throw new Error(`stalled with ${method} overridden (${place.name})`); }, 30_000);
  await scenario.run((object) => (subject = adopt(object)), Class);
  clearTimeout(stalled);
  await new Promise(setImmediate);
  restore?.();
  return calls.length > 0 ? summarise(method, calls, scenario) : undefined;
}

const closed = (emitter) => new Promise((resolve) => emitter.on('close', resolve));
const sink = () => new stream.Writable({ write: (_chunk, _encoding, done) => done() });

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: '127.0.0.1', port: server.address().port };
}

async function withServer(server, talk) {
  await talk(await listening(server));
  await closed(server.close());
}

// Sends raw text, and waits for the server to close the connection.
function send(text) {
  return (address) => {
    const socket = net.connect(address).resume();
    socket.write(text);
    return closed(socket);
  };
}

function transform(Base, input, ...args) {
  return {
    Base,
    compresses: Base.name in zlib,
    // A Transform whose _final is wrapped is flushed twice, which these cannot survive in Node either.
    except: [crypto.Hash, crypto.Hmac, crypto.Cipheriv, crypto.Decipheriv].includes(Base) ? ['_final'] : [],
    run: (watch, Class) => closed(watch(new Class(...args)).end(input).pipe(sink())),
  };
}

const GET = 'GET / HTTP/1.1\r\nHost: a\r\n\r\n';
const LAST_GET = 'GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n';
const POST = `POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

// Serves one request on a connection that is kept alive, which the client then ends.
function keptAlive(options, handler) {
  return withServer(http.createServer(options, handler), (address) => {
    const socket = net.connect(address).once('data', () => socket.end());
    socket.write(GET);
    return closed(socket);
  });
}

function undated(res) {
  res.sendDate = false;
  return res;
}

function fetchBody(start) {
  const server = http.createServer((req, res) => req.resume().on('end', () => undated(res).end(body)));
  return withServer(server, (address) => closed(start({ ...address, agent: false, headers: { host: 'a' } })));
}

// Node corks a socket round a message's head and body. gonode joins them in one write.
const BATCHING = ['cork', 'uncork', '_write', '_writev'];

// Node's end() uncorks a message even if nothing has corked it.
const isIdleUncork = (Base, method) => method === 'uncork' && Base.prototype instanceof http.OutgoingMessage;

const key = Buffer.alloc(16);
const scenarios = {
  Readable: {
    Base: stream.Readable,
    run(watch, Class) {
      const readable = watch(new Class({ read() {} }));
      readable.push(body);
      readable.push(null);
      return closed(readable.pipe(sink()));
    },
  },
  Writable: {
    Base: stream.Writable,
    run(watch, Class) {
      const writable = watch(new Class({ writev: (_chunks, done) => done() }));
      writable.cork();
      return closed(writable.end(body));
    },
  },
  Duplex: {
    Base: stream.Duplex,
    run: (watch, Class) => closed(watch(new Class({ allowHalfOpen: false, read() { this.push(null); } })).resume()),
  },
  PassThrough: transform(stream.PassThrough, body),
  Deflate: transform(zlib.Deflate, body),
  DeflateRaw: transform(zlib.DeflateRaw, body),
  Gzip: transform(zlib.Gzip, body),
  BrotliCompress: transform(zlib.BrotliCompress, 'short'),
  ZstdCompress: transform(zlib.ZstdCompress, body),
  Inflate: transform(zlib.Inflate, zlib.deflateSync(body)),
  InflateRaw: transform(zlib.InflateRaw, zlib.deflateRawSync(body)),
  Gunzip: transform(zlib.Gunzip, zlib.gzipSync(body)),
  Unzip: transform(zlib.Unzip, zlib.gzipSync(body)),
  BrotliDecompress: transform(zlib.BrotliDecompress, zlib.brotliCompressSync(body)),
  ZstdDecompress: transform(zlib.ZstdDecompress, zlib.zstdCompressSync(body)),
  'Gzip, retuned and closed': {
    Base: zlib.Gzip,
    compresses: true,
    run(watch, Class) {
      const gzip = watch(new Class()).resume();
      gzip.write(body);
      gzip.params(1, 0, () => gzip.close());
      return closed(gzip);
    },
  },
  Hash: transform(crypto.Hash, body, 'sha256'),
  Hmac: transform(crypto.Hmac, body, 'sha256', key),
  Cipheriv: transform(crypto.Cipheriv, body, 'aes-128-cbc', key, key),
  Decipheriv: transform(crypto.Decipheriv, body, 'aes-128-ctr', key, key),
  Sign: { Base: crypto.Sign, run: (watch, Class) => closed(watch(new Class('sha256')).end(body)) },
  Verify: { Base: crypto.Verify, run: (watch, Class) => closed(watch(new Class('sha256')).end(body)) },
  'ReadStream, piped to a socket': {
    Base: fs.ReadStream,
    run: (watch, Class) => withServer(net.createServer((socket) => socket.resume()), async (address) => {
      const socket = net.connect(address);
      await once(socket, 'connect');
      const file = watch(new Class('input'));
      await Promise.all([closed(file), closed(file.pipe(socket))]);
    }),
  },
  WriteStream: {
    Base: fs.WriteStream,
    run(watch, Class) {
      const file = watch(new Class('output'));
      file.write(body);
      file.close();
      return closed(file);
    },
  },
  'Socket, as a client': {
    Base: net.Socket,
    run: (watch, Class) => withServer(net.createServer((socket) => socket.resume().end(body)), (address) => {
      const socket = watch(new Class()).connect(address).resume();
      socket.write('hello');
      return closed(socket);
    }),
  },
  'Socket, piped to itself': {
    Base: net.Socket,
    run: (watch) => withServer(
      net.createServer((socket) => watch(socket).pipe(socket)),
      (address) => closed(net.connect(address).resume().end(body)),
    ),
  },
  'Socket, timing out': {
    Base: net.Socket,
    run: (watch) => withServer(net.createServer((socket) => watch(socket).setTimeout(1, () => socket.destroySoon())), send('')),
  },
  'Socket, under an HTTP server': {
    Base: net.Socket,
    except: BATCHING,
    run(watch) {
      const server = http.createServer((_req, res) => undated(res).end('hello')).prependListener('connection', watch);
      return withServer(server, (address) => {
        const socket = net.connect(address).once('data', () => socket.write(LAST_GET));
        socket.write(GET);
        return closed(socket);
      });
    },
  },
  'Socket, under an HTTP client': {
    Base: net.Socket,
    except: BATCHING,
    run: (watch, Class) => fetchBody((options) => {
      const socket = watch(new Class()).connect(options);
      http.get({ ...options, agent: undefined, createConnection: () => socket }, (res) => res.resume());
      return socket;
    }),
  },
  'net.Server': { Base: net.Server, run: (watch, Class) => withServer(watch(new Class((socket) => socket.end())), send('')) },
  'http.Server': { Base: http.Server, run: (watch, Class) => withServer(watch(new Class((_req, res) => res.end())), send(LAST_GET)) },
  'IncomingMessage, unread': {
    Base: http.IncomingMessage,
    run: (watch, IncomingMessage) => keptAlive({ IncomingMessage }, (req, res) => {
      watch(req);
      setImmediate(() => res.end());
    }),
  },
  'IncomingMessage, piped to the response': {
    Base: http.IncomingMessage,
    run: (watch, IncomingMessage) => withServer(http.createServer({ IncomingMessage }, (req, res) => watch(req).pipe(res)), send(POST)),
  },
  'IncomingMessage, on a client': {
    Base: http.IncomingMessage,
    run: (watch) => fetchBody((options) => http.get(options, (res) => watch(res).resume())),
  },
  'ServerResponse, ended at once': {
    Base: http.ServerResponse,
    run: (watch, ServerResponse) => keptAlive({ ServerResponse }, (_req, res) => watch(res).end('hello')),
  },
  'ServerResponse, with a file piped to it': {
    Base: http.ServerResponse,
    run: (watch, ServerResponse) => withServer(
      http.createServer({ ServerResponse }, (_req, res) => fs.createReadStream('input').pipe(watch(res))),
      send(LAST_GET),
    ),
  },
  'ServerResponse, with headers merged': {
    Base: http.ServerResponse,
    run: (watch, ServerResponse) => keptAlive({ ServerResponse }, (_req, res) => {
      watch(res).setHeaders(new Map([['a', '1']])).writeHead(200, ['a', '2', 'b', '3']).end();
    }),
  },
  'ServerResponse, queued and invited': {
    Base: http.ServerResponse,
    run(watch, Class) {
      class ServerResponse extends Class {
        constructor(req, options) {
          super(req, options);
          if (req.headers.expect) watch(this);
        }
      }
      const server = http.createServer({ ServerResponse }, (_req, res) => setImmediate(() => res.end()));
      return withServer(server, send(GET + LAST_GET.replace('Host', 'Expect: 100-continue\r\nHost')));
    },
  },
  'ServerResponse, refusing a request': {
    Base: http.ServerResponse,
    run(watch, Class) {
      class ServerResponse extends Class {
        constructor(req, options) {
          super(req, options);
          watch(this);
        }
      }
      return withServer(http.createServer({ ServerResponse }), send('GET / HTTP/1.1\r\n\r\n'));
    },
  },
  ClientRequest: {
    Base: http.ClientRequest,
    run: (watch, Class) => fetchBody((options) => {
      const req = watch(new Class({ ...options, method: 'POST' }, (res) => res.resume()));
      req.write(body);
      return req.end();
    }),
  },
};

async function main() {
  for (const [name, scenario] of Object.entries(scenarios)) {
    const { Base, except = [] } = scenario;
    const methods = METHODS.filter((method) => method in Base.prototype && !except.includes(method) && !isIdleUncork(Base, method));
    const placesByCalls = new Map();
    for (const [placeName, place] of Object.entries(places)) {
      const seen = [];
      for (const method of methods) seen.push(await observe(scenario, place, method));
      const calls = seen.filter(Boolean).join(' ');
      placesByCalls.set(calls, [...placesByCalls.get(calls) ?? [], placeName]);
    }
    for (const [calls, placeNames] of placesByCalls) console.log(`${name} (${placeNames.join(', ')})\n  ${calls}`);
  }
}
main();
