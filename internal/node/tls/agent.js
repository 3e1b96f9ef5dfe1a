// https.Agent: an http.Agent that connects with TLS and remembers sessions.
const http = require('http');
const describeSettings = native;

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  http.Agent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
  this.maxCachedSessions = this.options.maxCachedSessions ?? 100;
  this._sessionCache = { map: {}, list: [] };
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
    const name = http.Agent.prototype.getName.call(this, options) + describeSettings(options);
    return options.secureContext ? `${name}:${numberOf(options.secureContext)}` : name;
  },

  _getSession(key) {
    return this._sessionCache.map[key];
  },

  _cacheSession(key, session) {
    const { map, list } = this._sessionCache;
    if (!Object.hasOwn(map, key)) list.push(key);
    map[key] = session;
    if (list.length > this.maxCachedSessions) delete map[list.shift()];
  },

  _evictSession(key) {
    const { map, list } = this._sessionCache;
    delete map[key];
    if (list.includes(key)) list.splice(list.indexOf(key), 1);
  },
});

return { Agent, globalAgent: new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }) };
