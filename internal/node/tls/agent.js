// https.Agent: an http.Agent that connects with TLS and remembers sessions.
const http = require('http');

// Connections that differ in any of these must not be shared.
const IDENTITY = [
  'ca', 'cert', 'clientCertEngine', 'ciphers', 'key', 'pfx', 'rejectUnauthorized', 'servername', 'minVersion', 'maxVersion',
  'secureProtocol', 'crl', 'honorCipherOrder', 'ecdhCurve', 'dhparam', 'secureOptions', 'sessionIdContext', 'sigalgs',
  'privateKeyIdentifier', 'privateKeyEngine',
];

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  http.Agent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
  this.maxCachedSessions = this.options.maxCachedSessions ?? 100;
  this._sessionCache = new Map();
}
Object.setPrototypeOf(Agent, http.Agent);
Object.setPrototypeOf(Agent.prototype, http.Agent.prototype);

// Settings that have no text of their own are told apart by a number.
const numbers = new WeakMap();
let lastNumber = 0;

function numberOf(object) {
  if (!numbers.has(object)) numbers.set(object, ++lastNumber);
  return numbers.get(object);
}

function describe(value) {
  if (Array.isArray(value)) return value.map(describe).join(',');
  return value?.pem || value?.buf ? `${value.pem ?? value.buf}` : `${value}`;
}

Object.assign(Agent.prototype, {
  createConnection(...args) {
    const options = Object.assign({}, ...args.filter((arg) => typeof arg === 'object'));
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const key = options._agentKey;
    if (key) options.session ??= this._getSession(key);
    const socket = require('tls').connect(options);
    if (key) {
      socket.on('session', (session) => this._cacheSession(key, session));
      socket.once('close', (failed) => failed && this._evictSession(key));
    }
    return socket;
  },

  getName(options = {}) {
    let name = http.Agent.prototype.getName.call(this, options);
    for (const setting of IDENTITY) {
      const value = options[setting];
      const counts = setting === 'servername' ? value && value !== options.host : value !== undefined && value !== null;
      name += `:${counts ? describe(setting === 'sigalgs' ? JSON.stringify(value) : value) : ''}`;
    }
    return options.secureContext ? `${name}:${numberOf(options.secureContext)}` : name;
  },

  _getSession(key) {
    return this._sessionCache.get(key);
  },

  _cacheSession(key, session) {
    this._sessionCache.set(key, session);
    if (this._sessionCache.size > this.maxCachedSessions) this._evictSession(this._sessionCache.keys().next().value);
  },

  _evictSession(key) {
    this._sessionCache.delete(key);
  },
});

return { Agent, globalAgent: new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }) };
