// http2.connect.

function openSocket(protocol, host, port, options) {
  const net = require('net');
  if (protocol === 'http:') return net.connect({ port, host, ...options });
  if (protocol !== 'https:') throw errors.error('ERR_HTTP2_UNSUPPORTED_PROTOCOL', `protocol "${protocol}" is unsupported.`);
  const secure = { port, host, ...options, ALPNProtocols: options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'] };
  if (!net.isIP(host)) secure.servername ??= host;
  return require('tls').connect(secure);
}

function connect(authority, givenOptions, givenListener) {
  const [given = {}, listener] = typeof givenOptions === 'function' ? [{}, givenOptions] : [givenOptions, givenListener];
  const options = { ...errors.checkObject(given, 'options') };
  const url = typeof authority === 'string' ? new URL(authority) : authority;
  if (typeof url !== 'object' || url === null) throw errors.invalidArgType('authority', authority, 'string', 'Object', 'URL');
  native.settingsEntries(options.settings);

  const protocol = url.protocol || options.protocol || 'https:';
  const port = String(url.port || (protocol === 'http:' ? 80 : 443));
  const host = (url.hostname || url.host || 'localhost').replace(/^\[(.*)\]$/, '$1');
  const socket = typeof options.createConnection === 'function' ? options.createConnection(url, options) : openSocket(protocol, host, port, options);

  const session = new native.ClientHttp2Session(socket, options);
  const name = options.servername || host;
  native.setOrigin(session, protocol.slice(0, -1), `${name.includes(':') ? `[${name}]` : name}:${port}`);
  if (typeof listener === 'function') session.once('connect', listener);
  return session;
}

const promisified = {
  connect: (authority, options) => new Promise((resolve, reject) => {
    const session = connect(authority, options, () => {
      session.off('error', reject);
      resolve(session);
    });
    session.once('error', reject);
  }),
};
Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), { value: promisified.connect });

return { connect };
