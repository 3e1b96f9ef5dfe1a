// Koa's nested middleware, signed cookies, async context and errors.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import Koa from 'koa';
import { listen, postJSON, show } from '../loopback.mjs';

const app = new Koa({ keys: ['secret'], asyncLocalStorage: true });
app.use(async (ctx, next) => {
  console.log('before', ctx.path);
  await next();
  console.log('after', ctx.status, app.currentContext === ctx);
});
app.use(async (ctx) => {
  ctx.assert(ctx.is('json'), 415, 'JSON only');
  ctx.body = await json(ctx.req);
  ctx.cookies.set('user', ctx.body.user, { signed: true });
});

const server = createServer(app.callback());
const url = await listen(server);
console.log((await show(`${url}/login`, postJSON({ user: 'first' }))).headers.getSetCookie());
await show(`${url}/login`);
server.close();
