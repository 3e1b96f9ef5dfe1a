// Records the pages that the tests open. Each is made once, for both browsers.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');

const examples = path.join(__dirname, '../../../../examples/event-loop');
const recorded = new Map();

function example(name) {
  return { [name]: fs.readFileSync(path.join(examples, name)) };
}

// Runs the first of some files. `drive` may act on the process, and a terminal is made by script(1).
async function record(files, { flags = [], drive, inTerminal }) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'trace-'));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);

  const args = ['--trace-file=trace.html', ...flags, Object.keys(files)[0]];
  const options = { cwd, env: { PATH: process.env.PATH, GONODE: process.env.GONODE, TERM: 'xterm-256color', PORT: '0' } };
  const child = inTerminal
    ? spawn('script', ['-qec', `"$GONODE" ${args.join(' ')}`, '/dev/null'], options)
    : spawn(process.env.GONODE, args, options);
  const closed = once(child, 'close');
  child.stderr.resume();
  child.stdout.resume();
  if (drive) await drive(child).finally(() => child.kill('SIGINT'));
  await closed;
  return path.join(cwd, 'trace.html');
}

function trace(files, options = {}) {
  const key = JSON.stringify([files, options]);
  if (!recorded.has(key)) recorded.set(key, record(files, options));
  return recorded.get(key);
}

// One request blocks. So many follow it that it is no longer among the latest events.
async function sendRequests(server) {
  const [requests, blocking, connections] = [50_000, 40_000, 8];
  const [greeting] = await once(server.stdout, 'data');
  const port = Number(/\d+/.exec(greeting)[0]);
  const agent = new http.Agent({ keepAlive: true });

  async function get(target) {
    const request = http.get({ host: '127.0.0.1', port, path: target, agent });
    try {
      const [response] = await once(request, 'response');
      await once(response.resume(), 'end');
    } catch (error) {
      // A machine that stalls can make the server close a connection as idle.
      if (!request.reusedSocket) throw error;
      await get(target);
    }
  }

  let sent = 0;
  async function client() {
    while (sent < requests) await get(++sent === blocking ? '/login?user=1' : `/?user=${sent}`);
  }
  await Promise.all(Array.from({ length: connections }, client));
  agent.destroy();
}

function serverTrace() {
  return trace(example('shop.js'), { drive: sendRequests });
}

module.exports = { example, serverTrace, trace };
