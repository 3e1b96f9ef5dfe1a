// Calls every function that one module leads to with seeded, hostile arguments.
// Any result or exception will do, but not a Go panic.
const host = require('host');
const { setImmediate } = require('node:timers');

const exit = process.exit.bind(process);
const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;

// These end or signal the process, disable this script, or rightly take as long as they are told to.
const skipped = new Set(`kill _kill abort exit reallyExit execve _fatalException _debugProcess
  setUncaughtExceptionCaptureCallback register registerHooks runMain wait
  generatePrime generatePrimeSync createDiffieHellman DiffieHellman pbkdf2 pbkdf2Sync`.split(/\s+/));

let state = host.seed;
function random(limit) {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

function detached(view) {
  const buffer = new ArrayBuffer(16);
  const value = view(buffer);
  buffer.transfer();
  return value;
}

function revoked() {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  return proxy;
}

function fail() {
  throw new Error('from a getter');
}

let lastBuffer;
let repeatCall = () => {};

const makers = {
  undefined: () => undefined,
  null: () => null,
  true: () => true,
  0: () => 0,
  1: () => 1,
  7: () => 7,
  '-1': () => -1,
  1.5: () => 1.5,
  NaN: () => NaN,
  Infinity: () => Infinity,
  '2**53-1': () => 2 ** 53 - 1,
  '2**40': () => 2 ** 40,
  '-(2**63)': () => -(2 ** 63),
  bigint: () => 2n ** 70n,
  symbol: () => Symbol('misuse'),
  empty: () => '',
  text: () => 'a\ud800%',
  utf8: () => 'utf8',
  sha256: () => 'sha256',
  url: () => 'file:///a',
  object: () => ({}),
  bare: () => ({ __proto__: null }),
  array: () => [],
  holes: () => [, null, 1],
  pairs: () => [['a', 'b'], []],
  buffer: () => (lastBuffer = Buffer.alloc(16, 1)),
  floats: () => new Float64Array(2),
  arrayBuffer: () => new ArrayBuffer(8),
  detachedBuffer: () => detached((buffer) => buffer),
  detachedView: () => detached((buffer) => Buffer.from(buffer, 4, 8)),
  detachedDataView: () => detached((buffer) => new DataView(buffer, 4)),
  detaching: () => ({ valueOf: () => (lastBuffer?.buffer.transfer(), 8) }),
  hugeValueOf: () => ({ valueOf: () => 2 ** 40 }),
  negativeLength: () => ({ length: -1 }),
  throwing: () => new Proxy({}, { get: fail, ownKeys: fail }),
  anyOption: () => new Proxy({}, { get: (_, key) => (key === 'length' ? 2 : make(pick())) }),
  revoked,
  error: () => new Error('misuse'),
  function: () => function () {},
  reentrant: () => () => repeatCall(),
};

// Random arguments seldom name a file or a peer. These do, and the templates are whole calls that work.
const { port, key, cert } = host.surroundings ?? {};
const fs = require('node:fs');
const workingOptions = { port, key, cert, host: '127.0.0.1', address: '127.0.0.1', rejectUnauthorized: false, type: 'udp4', eval: true };
let descriptor;
let handle;

function freshFile() {
  fs.rmSync('dir', { recursive: true, force: true });
  fs.mkdirSync('dir');
  fs.writeFileSync('dir/file', 'process.exitCode = 0');
  return './dir/file';
}

function freshDescriptor() {
  if (descriptor !== undefined) fs.close(descriptor, () => {});
  return (descriptor = fs.openSync(freshFile(), 'r+'));
}

const realMakers = {
  file: freshFile,
  dir: () => freshFile() && 'dir',
  fd: freshDescriptor,
  flags: () => 'r+',
  port: () => port,
  loopback: () => '127.0.0.1',
  program: () => '/bin/echo',
  source: () => '"use strict"',
  options: () => ({ ...workingOptions }),
  // Most options are left alone, so that the odd one out is reached.
  oddOption: () => new Proxy({ ...workingOptions }, { get: (options, name) => (random(6) === 0 ? make(pick()) : options[name]) }),
  oddOwnOption: () => ({ ...workingOptions, [optionNames[random(optionNames.length)]]: make(pick()) }),
};
const optionNames = `stdio env cwd input shell timeout maxBuffer killSignal signal encoding argv0 serialization execArgv argv
  workerData transferList resourceLimits stdin stdout name ca cert key pfx crl ciphers session servername ALPNProtocols
  SNICallback ALPNCallback secureContext socket ticketKeys secureOptions minVersion highWaterMark onread agent headers
  lookup fd start end flags fs recvBufferSize`.split(/\s+/);
const templates = ['file', 'dir', 'fd', 'program', 'source', 'buffer', 'port', 'options', 'oddOption', 'oddOwnOption']
  .flatMap((first) => ['', 'oddOption', 'oddOwnOption', 'buffer', 'buffer 0 7 0', 'utf8', 'loopback', 'port loopback'].map((rest) => `${first} ${rest}`))
  .flatMap((template) => [template, `${template} function`, `${template} reentrant`])
  .map((template) => template.trim().split(/ +/));

if (host.surroundings) {
  Object.assign(makers, realMakers);
  process.execPath = '/bin/echo';
  require('node:dns').setServers([`127.0.0.1:${port}`]);
}

const kinds = Object.keys(makers);
const pick = () => kinds[random(kinds.length)];
const make = (kind) => makers[kind]();
const isObject = (value) => Object(value) === value;

const targets = [];
const seen = new Set([Object, Function, Object.prototype, Function.prototype, globalThis, console, require.cache]);
for (const builtin of [Array, String, Map, Set, Date, RegExp, Error, Promise, getPrototypeOf(Uint8Array)]) {
  seen.add(builtin).add(builtin.prototype);
}
if (host.module !== 'process') seen.add(process);
if (host.module !== 'events') seen.add(require('node:events')).add(require('node:events').prototype);

// Collects the functions of an object and its prototypes. Receiver makes a right `this`.
function collect(object, path, receiver, depth) {
  for (let holder = object; holder && !seen.has(holder); holder = getPrototypeOf(holder)) {
    seen.add(holder);
    for (const key of ownKeys(holder)) {
      if (skipped.has(key) || key === 'constructor' || key === 'prototype') continue;
      const name = `${path}.${String(key)}`;
      const { get, set } = getOwnPropertyDescriptor(holder, key);
      // A setter on the module itself would only replace an export.
      for (const fn of depth > 0 ? [get, set] : []) if (fn) targets.push({ name, fn, receiver });
      try {
        visit(object[key], name, receiver, depth);
      } catch {
        // A getter may refuse this receiver.
      }
    }
  }
}

function visit(value, name, receiver, depth) {
  if (typeof value === 'function' && !seen.has(value)) targets.push({ name, fn: value, receiver });
  if (isObject(value) && depth < 1) collect(value, name, () => value, depth + 1);
  if (typeof value === 'function') seen.add(value);
}

// Arguments that led somewhere new are varied, so that calls get past their first checks.
function chooseArguments({ promising = [] }) {
  if (host.surroundings && random(3) === 0) return templates[random(templates.length)];
  if (promising.length === 0 || random(5) === 0) return Array.from({ length: random(5) }, pick);
  const chosen = [...promising[Math.max(random(promising.length), random(promising.length))]];
  chosen[Math.min(random(chosen.length + 2), chosen.length, 5)] = pick();
  return chosen;
}

function noteOutcome(target, chosen, outcome) {
  if ((target.outcomes ??= new Set()).has(outcome)) return;
  target.outcomes.add(outcome);
  (target.promising ??= []).push(chosen);
}

function call(target, chosen) {
  const how = ['new', 'wrong this', 'call', 'call', 'call'][random(5)];
  const wrongThis = how === 'wrong this' ? pick() : '';
  current = `${how} ${wrongThis} ${target.name}(${chosen.join(', ')})`;
  host.begin(current);

  const self = wrongThis ? make(wrongThis) : target.receiver();
  const args = chosen.map(make);
  const run = () => (how === 'new' ? construct(target.fn, args) : apply(target.fn, self, args));
  repeatCall = () => {
    repeatCall = () => {};
    run();
  };
  const result = run();
  if (result instanceof Promise) result.catch(() => {});
  // What comes back has methods of its own. A fresh one is made now and then, since they break it.
  else if (isObject(result) && !args.includes(result) && result !== self) collectMethods(result, target.name, run);
}

function collectMethods(instance, name, remake) {
  const prototype = getPrototypeOf(instance);
  if (!prototype || seen.has(prototype) || !prototype.constructor?.name) return;
  collect(prototype, `${name}()`, () => (random(4) === 0 ? (instance = remake()) : instance), 1);
}

// These cannot be made from random arguments.
const instances = {
  buffer: [() => make('buffer'), () => make('detachedView')],
  crypto: [
    (crypto) => crypto.createHash('sha256'),
    (crypto) => crypto.createHmac('sha256', 'key'),
    (crypto) => crypto.createSign('sha256'),
    (crypto) => crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12)),
    (crypto) => crypto.createDecipheriv('aes-128-cbc', Buffer.alloc(16), Buffer.alloc(16)),
    (crypto) => crypto.createECDH('prime256v1'),
    (crypto) => crypto.generateKeyPairSync('ed25519').privateKey,
  ],
  dgram: [(dgram) => dgram.createSocket('udp4')],
  http: [(http) => new http.ServerResponse(new http.IncomingMessage())],
  url: [(url) => new url.URL('http://localhost/a?b=c')],
  util: [(util) => new util.MIMEType('text/plain')],
};

function lastOf(make, close) {
  let last;
  return (exported) => {
    if (last) close(last);
    return (last = make(exported));
  };
}

if (host.surroundings) {
  const destroy = (stream) => stream.destroy();
  const connection = lastOf(({ connect }) => connect(workingOptions), destroy);
  const request = lastOf(({ request }) => request(workingOptions), destroy);
  const server = lastOf(({ createServer }) => createServer(workingOptions).listen(0, '127.0.0.1'), (last) => last.close());
  Object.assign(instances, {
    fs: [
      lastOf(() => fs.createReadStream(freshFile()), destroy),
      lastOf(() => fs.createWriteStream(freshFile()), destroy),
      () => fs.opendirSync(make('dir')),
      () => fs.watch(make('dir')),
    ],
    'fs/promises': [() => reopen()],
    net: [connection, server],
    tls: [connection, server, (tls) => tls.createSecureContext(workingOptions).context, (tls) => connection(tls).ssl],
    http: [request, server],
    https: [request, server],
    dgram: [(dgram) => dgram.createSocket('udp4').bind(0, '127.0.0.1')],
    dns: [(dns) => chooseServer(new dns.Resolver({ timeout: 50, tries: 1 }))],
    child_process: [lastOf(({ spawn }) => spawn('/bin/cat', { stdio: ['pipe', 'pipe', 'pipe', 'ipc'] }), (last) => last.kill())],
    worker_threads: [
      lastOf(({ Worker }) => new Worker('setInterval(() => {}, 1000)', { eval: true }), (last) => last.terminate()),
      ({ MessageChannel }) => new MessageChannel().port1,
    ],
  });
}

function chooseServer(resolver) {
  resolver.setServers([`127.0.0.1:${port}`]);
  return resolver;
}

// A FileHandle cannot be had at once, so each call gets the one that an earlier call asked for.
function reopen() {
  fs.promises.open(freshFile(), 'r+').then((opened) => (handle = opened), () => {});
  return handle;
}

let current = 'loading';
function onUncaught(error) {
  if (error?.code === 'ERR_INTERNAL_ASSERTION' && /bug in gonode|Go panic/.test(error.message)) {
    host.panicked(current, error.message);
  }
}

function findTargets() {
  if (host.module === 'globalThis') {
    // The language's own built-ins are goja's, and using them wrongly would break this script.
    const names = ownKeys(globalThis).filter((key) => typeof key === 'string');
    const ours = names.filter((key) => /^(Abort|Atomics|Intl|Event|Custom|DOM|WeakRef|Final|Shared|Head|Form|Re[qs]|Text|WebS|JSON|struc|fetch)/.test(key));
    for (const key of ours) visit(globalThis[key], key, () => undefined, key === 'Intl' ? -1 : 0);
  } else {
    const exported = require(host.module);
    if (typeof exported === 'function') targets.push({ name: host.module, fn: exported, receiver: () => undefined });
    for (const build of instances[host.module] ?? []) collectMethods(build(exported), host.module, () => build(exported));
    collect(exported, host.module, () => exported, 0);
  }
}

// Each call is a callback of its own, since a Go panic cannot be caught.
let made = 0;
function step() {
  const index = Math.floor(made++ / host.calls);
  // Classes that no call has made an instance of are tried on objects that only inherit from them.
  for (const { name, fn: { prototype } } of index === targets.length ? [...targets] : []) {
    if (isObject(prototype)) collect(prototype, `${name}.prototype`, () => ({ __proto__: prototype }), 1);
  }
  const target = targets[index];
  if (!target) return exit(0);
  setImmediate(step);
  const chosen = chooseArguments(target);
  try {
    call(target, chosen);
    noteOutcome(target, chosen, chosen.length);
  } catch (error) {
    noteOutcome(target, chosen, typeof error?.message === 'string' ? error.message.slice(0, 24) : '');
  }
}

process.setUncaughtExceptionCaptureCallback(onUncaught);
process.on('unhandledRejection', onUncaught);
Promise.resolve(host.surroundings && fs.promises.open(freshFile(), 'r+')).then((opened) => {
  handle = opened;
  findTargets();
  setImmediate(step);
}).catch((error) => host.panicked('loading', error.stack));
