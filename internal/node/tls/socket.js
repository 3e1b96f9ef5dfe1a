// TLSSocket and tls.connect. A native session does the work, and calls the handlers in its settings.
const net = require('net');
const { Duplex } = require('stream');
const { tls, Context, Session, keyLogFile } = native;

const SESSION = Symbol('session');
const SETTINGS = Symbol('settings');

function protocolNames(protocols) {
  const wire = {};
  tls.convertALPNProtocols(protocols, wire);
  const names = [];
  for (let rest = wire.ALPNProtocols; rest?.length > 0; rest = rest.subarray(1 + rest[0])) names.push(rest.toString('utf8', 1, 1 + rest[0]));
  return names;
}

function nativeContext(secure) {
  const context = secure.context ?? secure;
  if (context instanceof Context) return context;
  throw errors.typeError('ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
}

const resetError = (message, fields) => Object.assign(new Error(message), { code: 'ECONNRESET' }, fields);

// A server's answer to a client's hello: which protocol and which certificate.
function answerHello(socket, { ALPNCallback, SNICallback }, servername, protocols, done) {
  const settings = socket[SETTINGS];
  socket.servername = servername || false;
  if (ALPNCallback && protocols.length > 0) {
    const chosen = ALPNCallback.call(socket, { servername: socket.servername, protocols });
    if (chosen !== undefined && !protocols.includes(chosen)) {
      throw errors.typeError('ERR_TLS_ALPN_CALLBACK_INVALID_RESULT',
        `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols (${protocols.join(', ')})`);
    }
    settings.protocols = [chosen ?? '\0']; // A name that no client offers refuses them all.
  }
  if (!SNICallback || !servername) return done();
  let answered = false;
  return SNICallback.call(socket, servername, (error, secure) => {
    if (answered) return socket.destroy(errors.error('ERR_MULTIPLE_CALLBACK', 'Callback called multiple times'));
    answered = true;
    if (error || !secure) return done(error);
    if (!((secure.context ?? secure) instanceof Context)) return done(new TypeError('Invalid SNI context'));
    settings.context = nativeContext(secure);
    return done();
  });
}

function settingsFor(socket, options) {
  const { isServer = false, ALPNCallback, SNICallback } = options;
  if (ALPNCallback) errors.checkFunc(ALPNCallback, 'options.ALPNCallback');
  if (isServer && SNICallback) errors.checkFunc(SNICallback, 'options.SNICallback');
  if (options.pskCallback) {
    errors.checkFunc(options.pskCallback, 'pskCallback');
    throw errors.unsupported('TLS with pre-shared keys');
  }
  const early = [];
  return {
    isServer,
    context: nativeContext(options.secureContext ?? tls.createSecureContext(options)),
    protocols: protocolNames(options.ALPNProtocols),
    requestCert: Boolean(options.requestCert),
    rejectUnauthorized: Boolean(options.rejectUnauthorized),
    session: options.session,
    hasHelloCallbacks: Boolean(ALPNCallback || SNICallback),
    get logsKeys() {
      return keyLogFile !== undefined || (options.server ?? socket).listenerCount('keylog') > 0;
    },
    hello: (...args) => answerHello(socket, options, ...args),
    secure() {
      const session = socket[SESSION];
      socket.alpnProtocol = session.alpn() || false;
      socket.servername = (isServer ? session.servername() : this.servername) || false;
      socket._secureEstablished = true;
      socket.emit('secure');
      for (const data of early.splice(0)) if (!socket.destroyed) socket.emit('session', data);
    },
    learn(kind, data) {
      if (kind === 'keylog' && keyLogFile !== undefined) require('fs').appendFileSync(keyLogFile, data, { mode: 0o600 });
      if (kind === 'keylog' && options.server) options.server.emit(kind, data, socket);
      // A session is not worth keeping until the peer has been accepted.
      else if (kind === 'session' && !socket._secureEstablished) early.push(data);
      else socket.emit(kind, data);
    },
    fail(error) {
      if (error && socket.secureConnecting && socket.emit('_tlsError', error)) return socket.destroy();
      if (error || isServer) return socket.destroy(error);
      const { path, host, port, localAddress } = this.target ?? {};
      return socket.destroy(resetError('Client network socket disconnected before secure TLS connection was established',
        { path, host, port, localAddress }));
    },
  };
}

function TLSSocket(plain, given) {
  if (!(this instanceof TLSSocket)) return new TLSSocket(plain, given);
  if (plain && !(plain instanceof Duplex) && typeof plain.write !== 'function') throw errors.invalidArgType('socket', plain, 'Duplex');
  const options = { ...given };
  net.Socket.call(this, {
    allowHalfOpen: plain ? plain.allowHalfOpen : options.allowHalfOpen,
    highWaterMark: options.highWaterMark,
    onread: plain ? undefined : options.onread,
    signal: options.signal,
  });
  Object.assign(this, {
    encrypted: true, authorized: false, authorizationError: null, secureConnecting: true, servername: null, alpnProtocol: null,
    _secureEstablished: false, _tlsOptions: options,
  });
  if (options.server) this.server = options.server;
  Object.defineProperty(this, SETTINGS, { value: settingsFor(this, options) });
  Object.defineProperty(this, SESSION, { value: new Session(this, this[SETTINGS]) });
  if (plain) wrap(this, plain, options);
}
Object.setPrototypeOf(TLSSocket, net.Socket);
Object.setPrototypeOf(TLSSocket.prototype, net.Socket.prototype);

function wrap(socket, plain, options) {
  socket._parent = plain;
  socket[SESSION].wrap(plain);
  plain.on('error', (error) => socket.destroy(error));
  plain.on('close', () => {
    // What has been decrypted can still be read.
    if (socket.readableLength === 0 || !socket.readable) socket.destroy();
    else socket.once('end', () => socket.destroy());
  });
  if (plain.connecting || (plain instanceof net.Socket && plain.pending)) {
    socket.connecting = true;
    plain.once('connect', () => {
      socket.connecting = false;
      socket.emit('connect');
    });
  }
  if (options.pauseOnConnect) socket.pause();
  process.nextTick(() => {
    if (socket.destroyed) return;
    if (options.isServer) socket[SESSION].start();
    socket.read(0);
  });
}

function renegotiationError(socket) {
  if (socket.getProtocol() !== 'TLSv1.3') return errors.unsupported('TLS renegotiation');
  // That version has no renegotiation anywhere.
  return Object.assign(new Error('error:0A00010A:SSL routines::wrong ssl version'),
    { library: 'SSL routines', reason: 'wrong ssl version', code: 'ERR_SSL_WRONG_SSL_VERSION' });
}

function x509(described) {
  if (!described?.raw) return undefined;
  const certificate = new (require('crypto').X509Certificate)(described.raw);
  if (described.issuerCertificate !== described) certificate.issuerCertificate = x509(described.issuerCertificate);
  return certificate;
}

Object.assign(TLSSocket.prototype, {
  _start() {
    if (this.connecting) this.once('connect', this._start);
    else if (!this.destroyed) this[SESSION].start();
  },

  setServername(name) {
    errors.checkString(name, 'name');
    if (this[SETTINGS].isServer) throw errors.error('ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    this[SETTINGS].servername = name;
  },

  setSession(session) {
    this[SETTINGS].session = typeof session === 'string' ? Buffer.from(session, 'latin1') : session;
  },

  setKeyCert(context) {
    this[SETTINGS].context = nativeContext(context instanceof tls.SecureContext ? context : tls.createSecureContext(context));
  },

  getPeerCertificate(detailed) { return this.destroyed ? null : this[SESSION].peerCertificate(detailed) ?? {}; },
  getCertificate() { return this.destroyed ? null : this[SESSION].ownCertificate() ?? {}; },
  getPeerX509Certificate() { return x509(this.getPeerCertificate(true)); },
  getX509Certificate() { return x509(this.getCertificate()); },
  getProtocol() { return this.destroyed ? null : this[SESSION].protocol() ?? tls.DEFAULT_MAX_VERSION; },
  // Before a ticket has arrived there is nothing to resume with, as in Node under TLS 1.3.
  getSession() { return this._secureEstablished ? this[SESSION].session() ?? Buffer.alloc(2) : undefined; },
  getTLSTicket() { return this[SESSION].ticket(); },
  isSessionReused() { return this[SESSION].resumed() ?? false; },

  getCipher() {
    const cipher = this[SESSION].cipher();
    return cipher && { name: cipher[0], standardName: cipher[1], version: cipher[2] };
  },

  getEphemeralKeyInfo() {
    if (this[SETTINGS].isServer) return null;
    const group = this[SESSION].group();
    return group ? { type: 'ECDH', name: group[0], size: group[1] } : {};
  },

  exportKeyingMaterial(length, label, context) {
    errors.checkInt(length, 'length', 1, 2 ** 32 - 1);
    errors.checkString(label, 'label');
    if (context !== undefined) errors.checkBytes(context, 'context');
    if (!this._secureEstablished) throw errors.error('ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    return this[SESSION].keyingMaterial(length, label, context);
  },

  // crypto/tls never renegotiates, and sizes records itself.
  disableRenegotiation() {},

  setMaxSendFragment(size) {
    errors.checkInt(size, 'size', -(2 ** 31), 2 ** 31 - 1);
    return false;
  },

  renegotiate(options, callback) {
    errors.checkObject(options, 'options');
    if (callback !== undefined) process.nextTick(errors.checkFunc(callback, 'callback'), renegotiationError(this));
    return false;
  },
});
for (const name of ['getFinished', 'getPeerFinished', 'getSharedSigalgs', 'enableTrace']) {
  TLSSocket.prototype[name] = () => { throw errors.unsupported(`TLSSocket.${name}`); };
}
// Older packages ask socket.ssl for verifyError().
Object.defineProperty(TLSSocket.prototype, 'ssl', { configurable: true, get() { return this.destroyed ? null : this[SESSION]; }, set() {} });

let warnedOfEnvironment = false;

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!warnedOfEnvironment) {
    warnedOfEnvironment = true;
    process.emitWarning("Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and " +
      'HTTPS requests insecure by disabling certificate verification.');
  }
  return false;
}

function judgeServer(socket, options) {
  const host = options.servername || options.host || options.socket?._host || 'localhost';
  const fault = socket[SESSION].verifyError() ?? options.checkServerIdentity(host, socket.getPeerCertificate(true));
  socket.authorized = !fault;
  if (fault) socket.authorizationError = fault.code || fault.message;
  if (fault && options.rejectUnauthorized !== false) {
    socket.destroy(fault);
    return;
  }
  socket.secureConnecting = false;
  socket.emit('secureConnect');
}

// Takes (options), (path, [options]) or (port, [host], [options]), and then a callback.
function connect(...args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const options = { rejectUnauthorized: rejectsByDefault(), ciphers: tls.DEFAULT_CIPHERS, checkServerIdentity: tls.checkServerIdentity };
  const [first, second] = args;
  if (typeof first === 'string' && !(Number(first) >= 0)) options.path = first;
  else if (typeof first !== 'object') Object.assign(options, { port: first }, typeof second === 'string' && { host: second });
  Object.assign(options, ...args.filter((arg) => typeof arg === 'object'));
  errors.checkFunc(options.checkServerIdentity, 'options.checkServerIdentity');
  if (options.minDHSize !== undefined && !(errors.checkNumber(options.minDHSize, 'options.minDHSize') >= 1)) {
    throw errors.outOfRange('options.minDHSize', '>= 1', options.minDHSize);
  }

  const socket = new TLSSocket(options.socket, { ...options, isServer: false, server: undefined });
  socket[SETTINGS].target = options;
  if (options.session) socket.setSession(options.session);
  if (options.servername) socket.setServername(options.servername);
  if (options.servername && net.isIP(options.servername)) {
    errors.deprecate('DEP0123', 'Setting the TLS ServerName to an IP address is not permitted by RFC 6066. This will be ignored in a future version.');
  }
  if (callback) socket.once('secureConnect', callback);
  socket.on('secure', () => judgeServer(socket, options));
  if (options.socket) {
    socket._start();
  } else {
    if (options.timeout) socket.setTimeout(options.timeout);
    if (options.noDelay) socket.setNoDelay();
    socket.connect(options, socket._start);
  }
  return socket;
}

return { TLSSocket, connect };
