// Every route sends back the body of its request, each by a different way.
const { spawn } = require('node:child_process');
const { createHash, randomUUID } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const readline = require('node:readline');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const streams = require('node:stream/promises');
const zlib = require('node:zlib');
const { measure } = require('host');

const identity = fs.readFileSync('identity.pem');
const addressOf = (server) => `127.0.0.1:${server.address().port}`;

// Node's pipeline refuses a destination that has already closed, and leaves its source open.
async function pipeline(...stages) {
  try {
    await streams.pipeline(stages);
  } catch (error) {
    for (const stage of stages) stage.on('error', () => {}).destroy();
    throw error;
  }
}

const routes = {
  '/echo': (req, res) => pipeline(req, res),

  '/zlib': (req, res) => pipeline(req, zlib.createGzip(), zlib.createGunzip(), res),

  async '/file'(req, res) {
    const path = randomUUID();
    try {
      await pipeline(req, fs.createWriteStream(path));
      await pipeline(fs.createReadStream(path), res);
    } finally {
      await fs.promises.rm(path, { force: true });
    }
  },

  async '/child'(req, res) {
    const child = spawn('cat', { stdio: ['pipe', 'pipe', 'ignore'] });
    await Promise.all([pipeline(req, child.stdin), pipeline(child.stdout, res)]);
  },

  async '/https'(req, res) {
    const relay = https.request(`https://${addressOf(secure)}/echo`, { method: 'POST', ca: identity, agent: false });
    await Promise.all([pipeline(req, relay), once(relay, 'response').then(([reply]) => pipeline(reply, res))]);
  },

  async '/fetch'(req, res) {
    const options = { method: 'POST', body: await buffer(req), headers: { connection: 'close' } };
    const reply = await fetch(`http://${addressOf(plain)}/echo`, options);
    await pipeline(Readable.fromWeb(reply.body), res);
  },

  async '/websocket'(req, res) {
    const body = await buffer(req);
    const socket = new WebSocket(`ws://${addressOf(plain)}`);
    socket.binaryType = 'arraybuffer';
    await once(socket, 'open');
    socket.send(body);
    const [{ data }] = await once(socket, 'message');
    socket.close();
    res.end(Buffer.from(data));
  },
};

function handle(req, res) {
  routes[req.url](req, res).catch(() => res.destroy());
}

// Sends each frame back without its mask, which also answers a close frame.
async function echoFrames(req, socket) {
  const key = `${req.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n');
  socket.write(`Sec-WebSocket-Accept: ${createHash('sha1').update(key).digest('base64')}\r\n\r\n`);

  let frame = Buffer.alloc(0);
  for await (const chunk of socket) {
    frame = Buffer.concat([frame, chunk]);
    const shortLength = frame[1] & 0x7f;
    const headSize = shortLength === 126 ? 4 : 2;
    if (frame.length < headSize) continue;
    const length = shortLength === 126 ? frame.readUInt16BE(2) : shortLength;
    if (frame.length < headSize + 4 + length) continue;

    const mask = frame.subarray(headSize, headSize + 4);
    const payload = frame.subarray(headSize + 4).map((byte, i) => byte ^ mask[i & 3]);
    frame[1] = shortLength;
    socket.write(Buffer.concat([frame.subarray(0, headSize), payload]));
    if ((frame[0] & 0x0f) === 8) socket.end();
    frame = Buffer.alloc(0);
  }
}

const plain = http.createServer({ keepAliveTimeout: 120_000 }, handle).on('upgrade', echoFrames);
const secure = https.createServer({ key: identity, cert: identity }, handle);

let timer = { Ticks: 0, LongestGap: 0 };
let lastTick = performance.now();
setInterval(() => {
  const now = performance.now();
  timer.Ticks++;
  timer.LongestGap = Math.max(timer.LongestGap, now - lastTick);
  lastTick = now;
}, 10);

function report() {
  console.log(JSON.stringify({ ...measure(), ...timer }));
  timer = { Ticks: 0, LongestGap: 0 };
  lastTick = performance.now();
}

Promise.all([plain, secure].map((server) => once(server.listen(0, '127.0.0.1'), 'listening'))).then(() => {
  console.log(JSON.stringify({ Plain: addressOf(plain), Secure: addressOf(secure) }));
  readline.createInterface({ input: process.stdin }).on('line', report).on('close', () => process.exit());
});
