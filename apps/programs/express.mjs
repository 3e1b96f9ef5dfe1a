// Express with sessions, compression, uploads, ranges and an error handler.
import { createServer } from 'node:http';
import compression from 'compression';
import express from 'express';
import session from 'express-session';
import multer from 'multer';
import { listen, postJSON, show } from '../loopback.mjs';

const app = express();
app.use(compression({ threshold: 0 }), express.json());
app.use(session({ secret: 'secret', resave: false, saveUninitialized: false }));
app.post('/basket', (req, res) => res.json((req.session.basket ??= []).push(req.body.item)));
app.post('/upload', multer().single('scan'), (req, res) => res.json({ ...req.body, size: req.file.size }));
app.get('/source', (_req, res) => res.type('text').sendFile('express.mjs', { root: import.meta.dirname }));
app.get('/broken', () => Promise.reject(new Error('out of stock')));
app.use((error, _req, res, _next) => res.status(500).send(error.message));

const server = createServer(app);
const url = await listen(server);

const first = await show(`${url}/basket`, postJSON({ item: 'tea' }));
console.log('compressed:', first.headers.has('content-encoding'));
const again = postJSON({ item: 'milk' });
again.headers.cookie = first.headers.getSetCookie()[0].split(';')[0];
await show(`${url}/basket`, again);

const form = new FormData();
form.set('title', 'reçu');
form.set('scan', new Blob([new Uint8Array(300_000)]), 'scan.bin');
await show(`${url}/upload`, { method: 'POST', body: form });
await show(`${url}/source`, { headers: { range: 'bytes=3-9' } });
await show(`${url}/broken`);
server.close();
