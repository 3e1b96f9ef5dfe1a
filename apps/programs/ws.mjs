// ws through http-proxy: compression, fragments, pings and the closing handshake.
import { once } from 'node:events';
import { createServer } from 'node:http';
import httpProxy from 'http-proxy';
import { WebSocket, WebSocketServer } from 'ws';
import { listen } from '../loopback.mjs';

const origin = createServer();
new WebSocketServer({ server: origin, perMessageDeflate: true }).on('connection', (peer) => {
  peer.on('message', (data, binary) => peer.send(data, { binary }));
});
const proxy = httpProxy.createProxyServer({ target: await listen(origin) });
const front = createServer().on('upgrade', (req, socket, head) => proxy.ws(req, socket, head));

const client = new WebSocket(await listen(front));
await once(client, 'open');
console.log(client.extensions);

client.send('two ', { fin: false });
client.send('halves');
console.log(String((await once(client, 'message'))[0]));

const large = Buffer.alloc(500_000, 'pattern');
client.send(large);
console.log(large.equals((await once(client, 'message'))[0]));

client.ping('there?');
console.log(String(await once(client, 'pong')));
client.close(4000, 'done');
console.log(String(await once(client, 'close')));
front.close();
origin.close();
