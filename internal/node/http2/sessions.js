// The two kinds of session, and the parts of Http2Session that are seldom used.
const { Http2Session, Http2Stream, constants } = native;

const DETAILS = Symbol('details');
const REJECTION = Symbol.for('nodejs.rejection');
const MAX_ORIGINS_LENGTH = 16382;
const boundSockets = new WeakSet();

function checkAlive(session) {
  if (session.destroyed) throw errors.error('ERR_HTTP2_INVALID_SESSION', 'The session has been destroyed');
}

// Checks the arguments of a session's constructor, before anything is changed.
function claim(socket, options) {
  if (boundSockets.has(socket)) throw errors.error('ERR_HTTP2_SOCKET_BOUND', 'The socket is already bound to an Http2Session');
  native.settingsEntries(options.settings);
  if (options.remoteCustomSettings !== undefined) {
    native.checkCustomCount(errors.checkArray(options.remoteCustomSettings, 'options.remoteCustomSettings').length);
  }
  boundSockets.add(errors.checkObject(socket, 'socket'));
  return socket;
}

function begin(session, options, server) {
  const socket = native.socketOf(session);
  const details = { server };
  Object.defineProperty(session, DETAILS, { value: details });
  session.settings(options.settings);
  const start = () => {
    details.encrypted = Boolean(socket.encrypted);
    details.alpnProtocol = socket.encrypted ? socket.alpnProtocol : 'h2c';
    native.start(session);
  };
  // A client also waits for the server's certificate to be accepted.
  if (session.type === constants.NGHTTP2_SESSION_CLIENT && socket.secureConnecting) socket.once('secureConnect', start);
  else if (socket.encrypted && socket._secureEstablished === false) socket.once('secure', start);
  else if (socket.connecting) socket.once('connect', start);
  else start();
  if (socket.destroyed) process.nextTick(() => session.destroy(errors.error('ERR_SOCKET_CLOSED', 'Socket is closed')));
}

function originsOf(session) {
  const details = session[DETAILS];
  if (!details.origins) {
    const { servername, remoteAddress, remoteFamily, remotePort } = native.socketOf(session);
    const host = servername || (remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress);
    const own = URL.parse(`https://${host}:${remotePort ?? 443}`);
    details.origins = new Set(own ? [own.origin] : []);
  }
  return details.origins;
}

// A server can send any number of ORIGIN frames.
const MAX_ORIGINS = 1000;

function learnOrigins(session, origins) {
  if (!session.encrypted) return;
  const known = originsOf(session);
  for (const origin of origins) if (known.size < MAX_ORIGINS) known.add(origin);
  session.emit('origin', origins);
}

function forgetOrigin(session, scheme, authority) {
  if (session.encrypted) originsOf(session).delete(`${scheme}://${authority}`);
}

// Takes a URL, as text or as an object.
function serializeOrigin(given, name, ...expected) {
  const origin = typeof given === 'string' ? new URL(given).origin : given?.origin;
  if (typeof origin !== 'string') throw errors.invalidArgType(name, given, ...expected);
  return origin === 'null' ? '' : origin;
}

function showAs(name, fields) {
  return function inspectCustom(depth, options, inspect) {
    return depth < 0 ? this : `${name} ${inspect(fields(this), { ...options, depth })}`;
  };
}

function addMembers(prototype, members) {
  const descriptors = Object.getOwnPropertyDescriptors(members);
  for (const key of Reflect.ownKeys(descriptors)) Object.defineProperty(prototype, key, { ...descriptors[key], enumerable: false });
}

addMembers(Http2Session.prototype, {
  get encrypted() {
    return this[DETAILS].encrypted;
  },

  get alpnProtocol() {
    return this[DETAILS].alpnProtocol;
  },

  get originSet() {
    return this.encrypted && !this.destroyed ? [...originsOf(this)] : undefined;
  },

  get socket() {
    return this.destroyed ? undefined : (this[DETAILS].socket ??= native.sessionSocketView(this));
  },

  settings(settings, callback) {
    checkAlive(this);
    const entries = native.settingsEntries(settings);
    if (!callback) return native.sendSettings(this, entries, undefined);
    errors.checkFunc(callback, 'callback');
    const sentAt = process.uptime();
    return native.sendSettings(this, entries, (error, local) => callback(error, local, (process.uptime() - sentAt) * 1000));
  },

  [REJECTION](error, event, stream) {
    (event === 'stream' ? stream : this).destroy(error);
  },

  [Symbol.for('nodejs.util.inspect.custom')]: showAs('Http2Session', ({ type, closed, destroyed, state, localSettings, remoteSettings }) => (
    { type, closed, destroyed, state, localSettings, remoteSettings })),
});

addMembers(Http2Stream.prototype, {
  [Symbol.for('nodejs.util.inspect.custom')]: showAs('Http2Stream', ({ id, closed, destroyed, state, _readableState, _writableState }) => (
    { id: id ?? '<pending>', closed, destroyed, state, readableState: _readableState, writableState: _writableState })),
});

class ServerHttp2Session extends Http2Session {
  constructor(socket, options, server) {
    super(true, claim(socket, options), options, server);
    begin(this, options, server);
  }

  get type() {
    return constants.NGHTTP2_SESSION_SERVER;
  }

  get server() {
    return this[DETAILS].server;
  }

  altsvc(alt, originOrStream) {
    checkAlive(this);
    let stream = 0;
    let origin = '';
    if (typeof originOrStream === 'number') {
      stream = originOrStream;
      if (stream >>> 0 !== stream || stream === 0) throw errors.outOfRange('originOrStream', `> 0 && < ${2 ** 32}`, stream);
    } else if (originOrStream !== undefined) {
      origin = serializeOrigin(originOrStream, 'originOrStream', 'string', 'number', 'URL', 'object');
      if (!origin) throw errors.typeError('ERR_HTTP2_ALTSVC_INVALID_ORIGIN', 'HTTP/2 ALTSVC frames require a valid origin');
    }
    if (!/^[\t\x20-\x7e\x80-\xff]*$/.test(errors.checkString(alt, 'alt'))) throw errors.typeError('ERR_INVALID_CHAR', 'Invalid character in alt');
    if (alt.length + origin.length > MAX_ORIGINS_LENGTH) {
      throw errors.typeError('ERR_HTTP2_ALTSVC_LENGTH', `HTTP/2 ALTSVC frames are limited to ${MAX_ORIGINS_LENGTH} bytes`);
    }
    native.sendAltSvc(this, stream, origin, alt);
  }

  origin(...given) {
    checkAlive(this);
    const origins = given.map((url) => serializeOrigin(url, 'origin', 'string', 'URL', 'object'));
    if (origins.includes('')) throw errors.typeError('ERR_HTTP2_INVALID_ORIGIN', 'HTTP/2 ORIGIN frames require a valid origin');
    if (origins.reduce((length, origin) => length + origin.length + 2, -2) > MAX_ORIGINS_LENGTH) {
      throw errors.typeError('ERR_HTTP2_ORIGIN_LENGTH', `HTTP/2 ORIGIN frames are limited to ${MAX_ORIGINS_LENGTH} bytes`);
    }
    if (origins.length > 0) native.sendOrigins(this, ...origins);
  }
}

class ClientHttp2Session extends Http2Session {
  constructor(socket, options) {
    super(false, claim(socket, options), options);
    begin(this, options);
  }

  get type() {
    return constants.NGHTTP2_SESSION_CLIENT;
  }
}

addMembers(ClientHttp2Session.prototype, { request: native.request });

return { ServerHttp2Session, ClientHttp2Session, learnOrigins, forgetOrigin, addMembers };
