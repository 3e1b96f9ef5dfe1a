// axios and got: bodies, redirects, decompression, failures and timeouts.
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import axios from 'axios';
import got from 'got';
import { listen } from '../loopback.mjs';

const routes = {
  '/echo': (req, res) => req.pipe(res),
  '/moved': (_req, res) => res.writeHead(302, { location: '/packed' }).end(),
  '/packed': (_req, res) => res.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('unpacked')),
  '/busy': (_req, res) => res.writeHead(503).end(),
  '/reset': (req) => req.socket.destroy(),
  '/silent': () => {},
};
const server = createServer((req, res) => routes[req.url](req, res));
const url = await listen(server);
const report = (error) => console.log(error.name, error.code);

console.log((await axios.post(`${url}/echo`, { from: 'axios' })).data);
console.log((await axios(`${url}/moved`)).data);
await axios(`${url}/busy`).catch(report);
await axios(`${url}/reset`).catch(report);
await axios(`${url}/silent`, { timeout: 50 }).catch(report);

const client = got.extend({ retry: { limit: 0 } });
console.log(await client.post(`${url}/echo`, { json: { from: 'got' } }).json());
console.log(await client(`${url}/moved`).text());
await client(`${url}/busy`).catch(report);
await client(`${url}/reset`).catch(report);
await client(`${url}/silent`, { timeout: { request: 50 } }).catch(report);
server.close();
