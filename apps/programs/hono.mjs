// Hono on Request, Response, web streams and WebCrypto.
import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import { streamSSE } from 'hono/streaming';
import { listen, postJSON, show } from '../loopback.mjs';

const app = new Hono();
app.get('/pages/:name', etag(), (c) => c.text(`page ${c.req.param('name')}`));
app.post('/sum', async (c) => c.json((await c.req.json()).reduce((sum, n) => sum + n)));
app.get('/events', (c) =>
  streamSSE(c, async (stream) => {
    for (const data of ['start', 'end']) await stream.writeSSE({ data });
  }),
);

const server = createAdaptorServer(app);
const url = await listen(server);
const page = await show(`${url}/pages/caf%C3%A9`);
await show(`${url}/pages/caf%C3%A9`, { headers: { 'if-none-match': page.headers.get('etag') } });
await show(`${url}/sum`, postJSON([1, 2, 3]));
await show(`${url}/events`);
server.close();
