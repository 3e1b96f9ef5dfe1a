// Makes an http.Server, which never listens, for whatever kind of handler was exported.
const http = require('http');
const [name, exported] = native;

async function serveFetch(handle, req, res) {
  const { Readable, promises: { pipeline } } = require('stream');
  const controller = new AbortController();
  res.on('close', () => res.writableFinished || controller.abort());
  const headers = new Headers();
  for (let i = 0; i < req.rawHeaders.length; i += 2) headers.append(req.rawHeaders[i], req.rawHeaders[i + 1]);
  const hasBody = req.method !== 'GET' && req.method !== 'HEAD';
  const response = await handle(new Request(`${req.socket.encrypted ? 'https' : 'http'}://${req.headers.host || 'localhost'}${req.url}`, {
    method: req.method, headers, signal: controller.signal, body: hasBody ? Readable.toWeb(req) : null, duplex: 'half',
  }));
  if (typeof response?.status !== 'number') {
    throw errors.typeError('ERR_INVALID_RETURN_VALUE', `Expected a Response from "${name}" but got ${errors.describe(response)}.`);
  }
  res.writeHead(response.status, [...response.headers].flat());
  if (response.body === null) res.end();
  else await pipeline(Readable.fromWeb(response.body), res);
}

function requestListener() {
  if (exported instanceof http.Server) return (req, res) => exported.emit('request', req, res);
  if (typeof exported === 'function' && exported.length >= 2) return exported;
  if (typeof exported?.fetch === 'function') return (req, res) => serveFetch((request) => exported.fetch(request), req, res);
  if (typeof exported === 'function') return (req, res) => serveFetch(exported, req, res);
  throw errors.invalidArgType(name, exported, 'function', 'Server', '{ fetch } object');
}

// One bad request must not end a runtime that is serving others.
function fail(res, error) {
  if (!res.destroyed) console.error(error);
  if (res.headersSent) {
    if (!res.writableEnded) res.destroy();
    return;
  }
  for (const header of res.getHeaderNames()) res.removeHeader(header);
  res.writeHead(500, 'Internal Server Error').end('Internal Server Error\n');
}

const listener = requestListener();

// Go's server has already applied its own limits.
const server = http.createServer({ maxHeaderSize: 2 ** 30, keepAliveTimeout: 0, requireHostHeader: false }, (req, res) => {
  try {
    listener(req, res)?.then?.(undefined, (error) => fail(res, error));
  } catch (error) {
    fail(res, error);
  }
});

// A server with no listener for upgrades treats them as ordinary requests.
if (exported instanceof http.Server) {
  const passOn = (req, socket, head) => {
    try {
      exported.emit('upgrade', req, socket, head);
    } catch (error) {
      console.error(error);
      socket.destroy();
    }
  };
  server.prependListener('connection', () => {
    server.off('upgrade', passOn);
    if (exported.listenerCount('upgrade') > 0) server.on('upgrade', passOn);
  });
}

return server;
