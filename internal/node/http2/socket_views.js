// A session owns its socket, so scripts get views of it that cannot read or write.

// Makes a proxy. Each of the routes lists names, and gives the object that has them. All
// other names are those of what fallback gives.
function socketView(target, forbidden, routes, fallback) {
  const ownerOf = (name) => {
    if (forbidden.includes(name)) {
      throw errors.error('ERR_HTTP2_NO_SOCKET_MANIPULATION', 'HTTP/2 sockets should not be directly manipulated (e.g. read and written)');
    }
    return (routes.find(({ names }) => names.includes(name))?.owner ?? fallback)();
  };
  return new Proxy(target, {
    get(_, name) {
      const owner = ownerOf(name);
      const value = owner[name];
      return typeof value === 'function' ? value.bind(owner) : value;
    },
    set: (_, name, value) => Reflect.set(ownerOf(name), name, value),
    has: (_, name) => name in target || name in fallback(),
    getPrototypeOf: () => Object.getPrototypeOf(fallback()),
  });
}

const DATA_METHODS = ['read', 'write', 'pause', 'resume'];
const SESSION_ONLY = [...DATA_METHODS, 'destroy', 'emit', 'end', 'setEncoding', 'setKeepAlive', 'setNoDelay'];

function sessionSocketView(session) {
  return socketView(session, SESSION_ONLY, [{ names: ['setTimeout', 'ref', 'unref'], owner: () => session }], () => {
    if (session.destroyed) throw errors.error('ERR_HTTP2_SOCKET_UNBOUND', 'The socket has been disconnected from the Http2Session');
    return native.socketOf(session);
  });
}

// The socket of a request: its life is that of the stream, and its addresses are the connection's.
function streamSocketView(stream) {
  const routes = [
    { names: ['on', 'once', 'end', 'emit', 'destroy', 'destroyed', 'readable', 'writable'], owner: () => stream },
    { names: ['setTimeout'], owner: () => stream.session ?? stream },
  ];
  return socketView(stream, DATA_METHODS, routes, () => (stream.session ? native.socketOf(stream.session) : stream));
}

return { sessionSocketView, streamSocketView };
