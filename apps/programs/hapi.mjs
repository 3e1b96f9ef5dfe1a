// hapi with encrypted cookies, compression and a graceful stop.
import Hapi from '@hapi/hapi';
import { postJSON, show } from '../loopback.mjs';

const server = Hapi.server({ host: '127.0.0.1', port: 0, compression: { minBytes: 1 } });
server.state('settings', { encoding: 'iron', password: 'secret'.repeat(6), isSecure: false });
server.route([
  { method: 'POST', path: '/settings', handler: (request, h) => h.response('saved').state('settings', request.payload) },
  { method: 'GET', path: '/settings', handler: (request) => request.state },
]);
await server.start();

const url = `${server.info.uri}/settings`;
const saved = await show(url, postJSON({ theme: 'dark' }));
await show(url, { headers: { cookie: saved.headers.getSetCookie()[0].split(';')[0] } });
await show(url, { ...postJSON(), body: '{' });
await server.stop();
