// http.Agent. Packages subclass it and reach into its lists, so it is an ordinary class.
const EventEmitter = require('events');
const net = require('net');
const { serverName, keepAliveHint, useProxy, connectByProxy } = native;

// For each waiting request, the options to open a socket with.
const WAITING = Symbol('waiting');

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  EventEmitter.call(this);
  const settings = { __proto__: null, noDelay: true, ...options, path: null };
  const { scheduling, maxTotalSockets, agentKeepAliveTimeoutBuffer: margin } = settings;
  if (scheduling) errors.checkOneOf(scheduling, 'scheduling', ['fifo', 'lifo']);
  if (maxTotalSockets !== undefined && !(errors.checkNumber(maxTotalSockets, 'maxTotalSockets') >= 1)) {
    throw errors.outOfRange('maxTotalSockets', '>= 1', maxTotalSockets);
  }
  Object.assign(this, {
    options: settings,
    defaultPort: settings.defaultPort || 80,
    protocol: settings.protocol || 'http:',
    requests: { __proto__: null },
    sockets: { __proto__: null },
    freeSockets: { __proto__: null },
    keepAliveMsecs: settings.keepAliveMsecs || 1000,
    keepAlive: settings.keepAlive || false,
    maxSockets: settings.maxSockets || Agent.defaultMaxSockets,
    maxFreeSockets: settings.maxFreeSockets || 256,
    scheduling: scheduling || 'lifo',
    maxTotalSockets: maxTotalSockets ?? Infinity,
    totalSocketCount: 0,
    agentKeepAliveTimeoutBuffer: Number.isFinite(margin) && margin >= 0 ? margin : 1000,
  });
  if (settings.proxyEnv) useProxy(this, settings.proxyEnv);
  this.on('free', (socket, socketOptions) => recycle(this, socket, socketOptions));
}
Object.setPrototypeOf(Agent, EventEmitter);
Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
Agent.defaultMaxSockets = Infinity;

function enlist(lists, name, item) {
  (lists[name] ??= []).push(item);
}

function delist(lists, name, item) {
  const list = lists[name];
  const index = list === undefined ? -1 : list.indexOf(item);
  if (index < 0) return;
  list.splice(index, 1);
  if (list.length === 0) delete lists[name];
}

// Merges a request's options with the agent's, and adds the name that TLS asks the server for.
function socketOptionsFor(agent, request, given) {
  const options = Object.assign({ __proto__: null }, given, agent.options);
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') options.servername = serverName(request.getHeader('host'), options.host);
  return options;
}

// The options of a socket that the agent made carry its name.
function nameOf(agent, options) {
  return options?._agentKey ?? agent.getName(options);
}

function assign(agent, request, socket) {
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0)) socket.setTimeout(request.timeout);
}

// A socket that nobody is using has no one to report to.
function discard() {
  this.destroy();
  this.emit('agentRemove');
}

function recycle(agent, socket, options) {
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const name = nameOf(agent, options);
  const next = agent.requests[name]?.[0];
  if (next) {
    delist(agent.requests, name, next);
    assign(agent, next, socket);
    return;
  }
  const free = agent.freeSockets[name]?.length ?? 0;
  const crowded = agent.totalSocketCount > agent.maxTotalSockets || free >= agent.maxFreeSockets ||
    free + (agent.sockets[name]?.length ?? 0) > agent.maxSockets;
  if (!agent.keepAlive || !socket._httpMessage?.shouldKeepAlive || crowded || !agent.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  agent.removeSocket(socket, options);
  socket.once('error', discard);
  enlist(agent.freeSockets, name, socket);
}

function watch(agent, socket, options) {
  const listeners = {
    free: () => agent.emit('free', socket, options),
    close() {
      agent.totalSocketCount--;
      agent.removeSocket(socket, options);
    },
    timeout() {
      if (agent.freeSockets[nameOf(agent, options)]?.includes(socket)) socket.destroy();
    },
    agentRemove() {
      listeners.close();
      for (const event in listeners) socket.removeListener(event, listeners[event]);
    },
  };
  for (const event in listeners) socket.on(event, listeners[event]);
}

function takeFreeSocket(agent, name) {
  const free = agent.freeSockets[name];
  if (free === undefined) return undefined;
  let socket;
  do socket = agent.scheduling === 'fifo' ? free.shift() : free.pop();
  while (socket?.destroyed);
  if (free.length === 0) delete agent.freeSockets[name];
  return socket;
}

// The request that has waited longest for this origin, or else for one that has no socket at all.
function nextInLine(agent, name) {
  if (agent.requests[name]) return agent.requests[name][0];
  for (const other in agent.requests) {
    if (!agent.sockets[other]?.length) return agent.requests[other][0];
  }
  return undefined;
}

Object.assign(Agent.prototype, {
  createConnection(...args) {
    return net.createConnection(...args);
  },

  getName(options = {}) {
    let name = `${options.host || 'localhost'}:${options.port || ''}:${options.localAddress || ''}`;
    if (options.family === 4 || options.family === 6) name += `:${options.family}`;
    if (options.socketPath) name += `:${options.socketPath}`;
    return name;
  },

  addRequest(request, given, port, localAddress) {
    const options = socketOptionsFor(this, request, typeof given === 'string' ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const busy = this.sockets[name] ??= [];
    const free = takeFreeSocket(this, name);
    if (free) {
      this.reuseSocket(free, request);
      assign(this, request, free);
      busy.push(free);
    } else if (busy.length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.createSocket(request, options, (error, socket) => (error ? request.onSocket(socket, error) : assign(this, request, socket)));
    } else {
      request[WAITING] = options;
      enlist(this.requests, name, request);
    }
  },

  createSocket(request, given, callback) {
    const options = socketOptionsFor(this, request, given);
    const name = this.getName(options);
    Object.assign(options, { _agentKey: name, encoding: null, timeout: request.timeout ?? options.timeout });
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    let settled = false;
    const created = (error, socket) => {
      if (settled) return;
      settled = true;
      if (!error) {
        enlist(this.sockets, name, socket);
        this.totalSocketCount++;
        watch(this, socket, options);
      }
      callback(error, socket);
    };
    if (connectByProxy(this, request, options, created)) return;
    const socket = this.createConnection(options, created);
    if (socket) created(null, socket);
  },

  removeSocket(socket, options) {
    const name = nameOf(this, options);
    delist(this.sockets, name, socket);
    if (!socket.writable) delist(this.freeSockets, name, socket);
    const request = nextInLine(this, name);
    if (!request) return;
    const wanted = request[WAITING] ?? options;
    this.createSocket(request, wanted, (error, replacement) => {
      if (!error) {
        replacement.emit('free');
        return;
      }
      delist(this.requests, this.getName(wanted), request);
      request.onSocket(null, error);
    });
  },

  keepSocketAlive(socket) {
    socket.setKeepAlive(true, this.keepAliveMsecs);
    socket.unref();
    let timeout = this.options.timeout || 0;
    const seconds = keepAliveHint(socket._httpMessage?.res);
    if (seconds !== undefined) {
      // Letting go a little early avoids a request that crosses with the server's close.
      const allowed = seconds * 1000 - this.agentKeepAliveTimeoutBuffer;
      if (allowed <= 0) return false;
      if (allowed < timeout) timeout = allowed;
    }
    if (socket.timeout !== timeout) socket.setTimeout(timeout);
    return true;
  },

  reuseSocket(socket, request) {
    socket.removeListener('error', discard);
    request.reusedSocket = true;
    socket.ref();
  },

  destroy() {
    for (const lists of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(lists).flat()) socket.destroy();
    }
  },
});

return { Agent, globalAgent: new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }) };
