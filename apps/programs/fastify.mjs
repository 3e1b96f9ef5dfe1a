// Fastify with compiled schemas, hooks, a streamed reply and injection.
import { Readable } from 'node:stream';
import fastify from 'fastify';
import { postJSON, show } from '../loopback.mjs';

const booking = { type: 'object', required: ['seats'], properties: { seats: { type: 'integer', minimum: 1 } } };
const app = fastify();
app.addHook('onRequest', async (request) => console.log(request.method, request.url));
app.post('/bookings', { schema: { body: booking, response: { 200: booking } } }, async ({ body }) => ({ ...body, secret: 1 }));
app.get('/rows', (_request, reply) => reply.type('text/csv').send(Readable.from(['a,', 'b,', 'c'])));

const url = await app.listen({ host: '127.0.0.1', port: 0 });
await show(`${url}/bookings`, postJSON({ seats: '2' }));
await show(`${url}/bookings`, postJSON({ seats: 0 }));
await show(`${url}/rows`);
console.log((await app.inject('/nowhere')).json());
await app.close();
