// Connections through a proxy. A server is { origin, host, port, secure, fields }.
const net = require('net');

const MAX_REPLY_SIZE = 64 * 1024;

function connectTo({ host, port, secure }, { localAddress, lookup, family, timeout, noDelay } = {}) {
  const options = { host, port, localAddress, lookup, family, timeout, noDelay };
  if (!secure) return net.connect(options);
  return require('tls').connect({ ...options, servername: net.isIP(host) ? undefined : host });
}

function tunnelError(message, details) {
  return Object.assign(errors.error('ERR_PROXY_TUNNEL', message), details);
}

// Returns the socket at once, and calls back when it leads to the target, or with the reason why not.
function openTunnel(server, target, fields, callback, options) {
  const socket = connectTo(server, options);
  let reply = '';

  function finish(error) {
    for (const event in listeners) socket.removeListener(event, listeners[event]);
    if (error) socket.on('error', () => {}).destroy();
    callback(error);
  }

  function receive(chunk) {
    reply += chunk.toString('latin1');
    const end = reply.indexOf('\r\n\r\n');
    if (end < 0) {
      if (reply.length > MAX_REPLY_SIZE) finish(tunnelError(`The reply of the proxy ${server.origin} is too long`));
      return;
    }
    const statusLine = reply.slice(0, reply.indexOf('\r\n'));
    const statusCode = Number.parseInt(statusLine.split(' ')[1], 10);
    if (statusCode !== 200) {
      finish(tunnelError(`Failed to establish tunnel to ${target} via ${server.origin}: ${statusLine}`, { statusCode }));
      return;
    }
    if (end + 4 < reply.length) socket.unshift(Buffer.from(reply.slice(end + 4), 'latin1'));
    finish();
  }

  const ended = () => finish(tunnelError('Connection to establish proxy tunnel ended unexpectedly'));
  const listeners = {
    readable() {
      const chunk = socket.read();
      if (chunk !== null) receive(chunk);
    },
    timeout() {
      const proxyTunnelTimeout = socket.timeout;
      finish(tunnelError(`Connection to establish proxy tunnel timed out after ${proxyTunnelTimeout}ms`, { proxyTunnelTimeout }));
    },
    error: finish,
    end: ended,
    close: ended,
  };
  for (const event in listeners) socket.on(event, listeners[event]);
  socket.write(`CONNECT ${target} HTTP/1.1\r\n${fields}\r\n`);
  return socket;
}

function connectPlain(server, agent, request, options, callback) {
  const { host, port, secure } = server;
  const socket = secure ? connectTo(server, options) : agent.createConnection({ ...options, host, port }, callback);
  if (socket) callback(null, socket);
}

function connectSecure(server, agent, request, options, callback) {
  const target = `${net.isIPv6(options.host) ? `[${options.host}]` : options.host}:${options.port}`;
  const name = options._agentKey;

  function opened(error) {
    agent.totalSocketCount--;
    if (error) {
      if (error.proxyTunnelTimeout) request.emit('timeout');
      callback(error);
    } else {
      tunnel.setTimeout(0);
      secureTunnel(tunnel, agent, options, callback);
    }
    // After a failure, removeSocket also serves the next request in line.
    if (error) agent.removeSocket(tunnel, options);
    else agent.sockets[name]?.splice(agent.sockets[name].indexOf(tunnel), 1);
  }

  // While it is being opened, the tunnel counts towards the agent's limits.
  const tunnel = openTunnel(server, target, `${server.fields}host: ${target}\r\n`, opened, options);
  (agent.sockets[name] ??= []).push(tunnel);
  agent.totalSocketCount++;
}

function secureTunnel(tunnel, agent, options, callback) {
  let socket;
  try {
    socket = agent.createConnection({ ...options, socket: tunnel }, callback);
  } catch (error) {
    tunnel.destroy();
    callback(error);
  }
  if (!socket) return;
  if (options.timeout) socket.setTimeout(options.timeout);
  callback(null, socket);
}

// Gives each of the modules a global agent that goes by proxyEnv, and returns the function that undoes it.
function replaceGlobalAgents(modules, proxyEnv) {
  const previous = modules.map((module) => module.globalAgent);
  for (const module of modules) {
    module.globalAgent = new module.Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv });
  }
  return () => modules.forEach((module, index) => { module.globalAgent = previous[index]; });
}

return { openTunnel, connectPlain, connectSecure, replaceGlobalAgents };
