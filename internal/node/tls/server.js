// tls.Server: a net.Server that wraps each connection.
const net = require('net');
const { tls } = native;

const NAMED_CONTEXTS = Symbol('contexts');

function accept(plain) {
  const named = this[NAMED_CONTEXTS];
  const byName = (name, done) => done(null, named.findLast(({ pattern }) => pattern.test(name))?.context);
  const socket = new tls.TLSSocket(plain, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: this._SNICallback ?? (named.length > 0 ? byName : undefined),
    pauseOnConnect: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
  });

  // Until the socket is handed over, its failures are the server's to report.
  let reported = false;
  const report = (error) => {
    if (reported) return;
    reported = true;
    this.emit('tlsClientError', error, socket);
  };
  const hungUp = () => report(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
  const timedOut = () => {
    report(errors.error('ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
    socket.destroy();
  };
  socket.on('error', report).on('close', hungUp).setTimeout(this._handshakeTimeout, timedOut);
  socket.once('secure', () => {
    socket.setTimeout(0, timedOut);
    if (this.requestCert) {
      const fault = socket.ssl.verifyError();
      socket.authorized = !fault;
      if (fault) socket.authorizationError = fault.code;
      if (fault && this.rejectUnauthorized) {
        socket.destroy();
        return;
      }
    }
    // The error listener stays, so that a client's reset cannot end a server that has none.
    reported = true;
    socket.secureConnecting = false;
    this.emit('secureConnection', socket);
  });
}

function Server(given, callback) {
  if (!(this instanceof Server)) return new Server(given, callback);
  const [options, listener] = typeof given === 'function' ? [{}, given] : [errors.checkObject(given ?? {}, 'options'), callback];
  if (options.ALPNCallback && options.ALPNProtocols) {
    throw errors.typeError('ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive');
  }
  if (options.pskCallback) {
    errors.checkFunc(options.pskCallback, 'options.pskCallback');
    throw errors.unsupported('TLS with pre-shared keys');
  }
  net.Server.call(this, options, accept);
  Object.assign(this, {
    requestCert: options.requestCert === true,
    rejectUnauthorized: options.rejectUnauthorized !== false,
    ALPNCallback: options.ALPNCallback,
    _SNICallback: options.SNICallback && errors.checkFunc(options.SNICallback, 'options.SNICallback'),
    _handshakeTimeout: errors.checkNumber(options.handshakeTimeout || 120_000, 'options.handshakeTimeout'),
    [NAMED_CONTEXTS]: [],
  });
  tls.convertALPNProtocols(options.ALPNProtocols, this);
  this.setSecureContext(options);
  if (listener) this.on('secureConnection', listener);
}
Object.setPrototypeOf(Server, net.Server);
Object.setPrototypeOf(Server.prototype, net.Server.prototype);

Object.assign(Server.prototype, {
  setSecureContext(options) {
    this._sharedCreds = tls.createSecureContext(errors.checkObject(options, 'options'));
    for (const name of ['key', 'cert', 'ca', 'pfx', 'crl', 'ciphers']) this[name] = options[name] || undefined;
  },

  addContext(servername, context) {
    if (!servername) throw errors.error('ERR_TLS_REQUIRED_SERVER_NAME', '"servername" is required parameter for Server.addContext');
    this[NAMED_CONTEXTS].push({
      pattern: new RegExp(`^${servername.split('*').map(RegExp.escape).join('[^.]*')}$`),
      context: context instanceof tls.SecureContext ? context : tls.createSecureContext(context),
    });
  },

  getTicketKeys() {
    return this._sharedCreds.context.getTicketKeys();
  },

  setTicketKeys(keys) {
    if (errors.checkBytes(keys, 'buffer').byteLength !== 48) throw errors.typeError('ERR_INVALID_ARG_VALUE', 'Session ticket keys must be a 48-byte buffer');
    this._sharedCreds.context.setTicketKeys(keys);
  },

  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'secureConnection') socket.destroy(error);
    else net.Server.prototype[Symbol.for('nodejs.rejection')].call(this, error, event, socket);
  },
});

return { Server, createServer: (options, listener) => new Server(options, listener) };
