// Http2Server and Http2SecureServer. Each is made on first use, so that a client loads neither.
const { ServerHttp2Session, Http2ServerRequest, Http2ServerResponse } = native;

const OPTIONS = Symbol('options');
const SERVE_HTTP1 = Symbol('serveHTTP1');
const REJECTION = Symbol.for('nodejs.rejection');

const NO_PROTOCOL = 'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\n' +
  'If this is a HTTP request: The server was not configured with the `allowHTTP1` option or a listener for the `unknownProtocol` event.\n';

function copyOptions(given = {}) {
  const options = { ...errors.checkObject(given, 'options') };
  options.settings = options.settings === undefined ? {} : { ...errors.checkObject(options.settings, 'options.settings') };
  for (const name of ['maxSessionInvalidFrames', 'maxSessionRejectedStreams', 'unknownProtocolTimeout']) {
    if (options[name] !== undefined) errors.checkInt(options[name], name, 0, 2 ** 32 - 1);
  }
  return options;
}

function refuseProtocol(server, socket) {
  if (server.emit('unknownProtocol', socket)) return;
  const timer = setTimeout(() => socket.destroy(), server[OPTIONS].unknownProtocolTimeout ?? 10_000).unref();
  socket.once('close', () => clearTimeout(timer));
  socket.end(NO_PROTOCOL);
}

function accept(socket) {
  const options = this[OPTIONS];
  if (socket.alpnProtocol === false || socket.alpnProtocol === 'http/1.1') {
    if (this[SERVE_HTTP1]) this[SERVE_HTTP1](socket);
    else refuseProtocol(this, socket);
    return;
  }
  const session = new ServerHttp2Session(socket, options, this);
  session.on('error', (error) => this.emit('sessionError', error, session));
  if (this.timeout) {
    session.setTimeout(Number(this.timeout)).on('timeout', () => {
      if (!this.emit('timeout', session)) session.destroy();
    });
  }
  if (session.encrypted && Array.isArray(options.origins)) session.origin(...options.origins);
  this.emit('session', session);
}

function configure(server, options, listener) {
  server[OPTIONS] = options;
  server.timeout = 0;
  native.initServer(server, options.Http2ServerRequest ?? Http2ServerRequest, options.Http2ServerResponse ?? Http2ServerResponse);
  if (typeof listener === 'function') server.on('request', listener);
}

// Answers for an async listener that has failed, and reports whether it knew how.
function answerRejection(error, event, [stream, response]) {
  if (event === 'stream') {
    if (stream.headersSent || stream.closed) stream.destroy(error);
    else stream.respond({ ':status': 500 }, { endStream: true });
  } else if (event === 'request') {
    if (response.headersSent || response.writableEnded) {
      response.destroy();
    } else {
      for (const name of response.getHeaderNames()) response.removeHeader(name);
      response.statusCode = 500;
      response.end('Internal Server Error');
    }
  }
  return event === 'stream' || event === 'request';
}

function addServerMethods({ prototype }) {
  const parent = Object.getPrototypeOf(prototype);
  native.addMembers(prototype, {
    setTimeout(msecs, callback) {
      this.timeout = msecs;
      if (callback !== undefined) this.on('timeout', errors.checkFunc(callback, 'callback'));
      return this;
    },

    updateSettings(settings) {
      native.settingsEntries(settings);
      this[OPTIONS].settings = { ...this[OPTIONS].settings, ...settings };
    },

    close(...args) {
      parent.close.apply(this, args);
      if (this[SERVE_HTTP1]) this.closeIdleConnections();
      native.closeSessions(this);
      return this;
    },

    [REJECTION](error, event, ...args) {
      if (!answerRejection(error, event, args)) parent[REJECTION].call(this, error, event, ...args);
    },
  });
}

function definePlainServer() {
  class Http2Server extends require('net').Server {
    constructor(given, listener) {
      const options = copyOptions(given);
      super(options, accept);
      configure(this, options, listener);
    }
  }
  addServerMethods(Http2Server);
  return Http2Server;
}

function defineSecureServer() {
  class Http2SecureServer extends require('tls').Server {
    constructor(given, listener) {
      const options = copyOptions(given);
      if (!options.ALPNCallback) options.ALPNProtocols = options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'];
      super(options, accept);
      if (options.allowHTTP1 === true) {
        const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse } = options;
        this[SERVE_HTTP1] = native.allowHTTP1(this, { IncomingMessage, ServerResponse, keepAliveTimeout: 0, ...options.http1Options });
      }
      configure(this, options, listener);
      this.on('tlsClientError', (error, socket) => this.emit('clientError', error, socket));
    }

    closeIdleConnections() {
      if (this[SERVE_HTTP1]) require('http').Server.prototype.closeIdleConnections.call(this);
    }
  }
  addServerMethods(Http2SecureServer);
  return Http2SecureServer;
}

let PlainServer;
let SecureServer;

function createServer(options, listener) {
  PlainServer ??= definePlainServer();
  return typeof options === 'function' ? new PlainServer({}, options) : new PlainServer(options, listener);
}

function createSecureServer(options, listener) {
  SecureServer ??= defineSecureServer();
  return new SecureServer(options, listener);
}

function performServerHandshake(socket, options) {
  return new ServerHttp2Session(socket, copyOptions(options));
}

return { createServer, createSecureServer, performServerHandshake };
