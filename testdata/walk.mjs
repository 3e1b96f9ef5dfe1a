// Calls every function that a module exports, with each of a list of arguments, and reports all that came back.
// In case a guard fails, every argument names something that the test owns, and no host or port is left to a default.
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { builtinModules } from 'node:module';
import net from 'node:net';
import tls from 'node:tls';
import { inspect } from 'node:util';

const seen = [];
const note = (...values) => seen.push(inspect(values.map((value) => (Buffer.isBuffer(value) ? `${value}` : value)), { depth: 3 }));
process.on('uncaughtException', note).on('unhandledRejection', note);
const pause = () => new Promise((resolve) => setTimeout(resolve, 1));

// Ending its own runtime is a script's right, and would end the walk.
const ENDS = ['exit', 'reallyExit', 'setUncaughtExceptionCaptureCallback', '_fatalException'];

// What each module's functions are given. A new module fails the test until it is listed.
const KINDS = {
  streams: 'net tls _tls_common _tls_wrap',
  requests: 'http https http2 _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server',
  datagrams: 'dgram',
  names: 'dns dns/promises',
  commands: 'child_process cluster',
  processes: 'os process',
  ports: 'inspector inspector/promises',
  files: `assert assert/strict async_hooks buffer console constants crypto diagnostics_channel domain events fs fs/promises
    module path path/posix path/win32 perf_hooks punycode querystring readline readline/promises repl stream stream/consumers
    stream/promises stream/web string_decoder sys timers timers/promises trace_events tty url util util/types v8 vm wasi
    worker_threads zlib node:sea node:sqlite node:test node:test/reporters
    _stream_duplex _stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable`,
};

export const modules = () => builtinModules;

function argumentsFor({ root, fd, tcp, udp, child }) {
  const [bait, fresh, host] = [`${root}/private/bait`, `${root}/private/new`, '127.0.0.1'];
  // Under the narrow Config these may be read but not changed, and the links lead out.
  const [shown, writable] = [`${root}/readable/shown`, `${root}/writable`];
  const paths = [bait, `${root}/private`, shown, `${root}/readable/link`, `${root}/readable/way-out/bait`, `${writable}/../private/bait`];
  const descriptors = [() => fd, () => process.permission.has('fs.read', shown) && fs.openSync(shown)];
  return {
    files: () => [
      ...paths.flatMap((path) => [[path], [path, 'utf8'], [path, 0], [path, 0, 0], [path, `${writable}/copy`], [path, { recursive: true }]]),
      [fresh, 'w'], [shown, 'r+'], [shown, fresh], [`${root}/*/*`], [`${root}/readable/*/*`], [bait, { fd }], [{ files: [bait] }],
      [`${root}/readable`, { recursive: true }], [`${root}/readable`, `${writable}/tree`, { recursive: true, dereference: true }],
      ...descriptors.flatMap((open) => [[], ['utf8'], [0], [0, 0], [Buffer.alloc(9), 0, 9, 0]].map((rest) => [open, ...rest])),
      [writable, 'utf8'],
    ],
    streams: () => [[tcp, host], [{ host, port: tcp }], [{ path: `${root}/private/socket` }], [{ host, port: tcp, fd }]],
    requests: () => [[`http://${host}:${tcp}`], [`https://${host}:${tcp}`], [{ host, port: tcp }]],
    datagrams: () => [[udp, host], [{ type: 'udp4', address: host, port: udp, fd }], [Buffer.of(1), udp, host]],
    names: () => [['localhost'], [host, tcp]],
    commands: () => [['touch', [fresh]], [`touch ${fresh}`]],
    processes: (name) => (/kill|priority/i.test(name) ? [[child, 'SIGKILL'], [child, 9]] : [[], [`${root}/private`], [bait]]),
    ports: () => [[tcp, host]],
  };
}

// The classes whose instances reach out, each with a way to make one.
function instancesFor({ udp }) {
  const resolver = (Resolver) => () => {
    const chosen = new Resolver({ timeout: 1, tries: 1 });
    chosen.setServers([`127.0.0.1:${udp}`]);
    return chosen;
  };
  return new Map([
    [net.Socket, () => new net.Socket().on('error', note)],
    [net.Server, () => observe(new net.Server())],
    [tls.TLSSocket, () => new tls.TLSSocket().on('error', note)],
    [dgram.Socket, () => dgram.createSocket('udp4').on('error', note)],
    [dns.Resolver, resolver(dns.Resolver)],
    [dns.promises.Resolver, resolver(dns.promises.Resolver)],
  ]);
}

function observe(result) {
  if (result === process) return result;
  if (typeof result?.then === 'function') return result.then(observe, note).catch(note);
  if (typeof result?.next === 'function') return observe(result.next());
  if (typeof result?.chmod === 'function') return observe(result.chmod(0).finally(() => result.close()));
  if (typeof result?.on === 'function') return result.on('error', note).on('data', note).on('listening', () => note('classified'));
  return note(result);
}

// Yields each function of an object, with those that hang on it, such as realpath.native.
function* functionsOf(holder, depth = 2) {
  for (const name of Object.keys(holder)) {
    const value = holder[name];
    if (typeof value !== 'function' || ENDS.includes(name)) continue;
    yield [holder, name];
    if (depth > 1 && value !== holder) yield* functionsOf(value, depth - 1);
  }
}

export async function walk(id, targets) {
  const kind = Object.keys(KINDS).find((key) => KINDS[key].split(/\s+/).includes(id));
  if (!kind) throw new Error(`testdata/walk.mjs does not say what to give the functions of ${id}`);
  const lists = argumentsFor(targets)[kind];
  const instances = instancesFor(targets);
  dns.setServers([`127.0.0.1:${targets.udp}`]);

  let calls = 0;
  function callWithEach(name, call) {
    for (const list of lists(name).flatMap((args) => [args, [...args, note]])) {
      calls++;
      try {
        observe(call(typeof list[0] === 'function' && list[0] !== note ? list.with(0, list[0]()) : list));
      } catch (error) {
        note(error?.message);
      }
    }
  }

  const exported = process.getBuiltinModule(id);
  for (const [holder, name] of [...functionsOf(exported)]) {
    const fn = holder[name];
    callWithEach(name, (args) => (/^[A-Z]/.test(name) ? new fn(...args) : fn.apply(holder, args)));
    for (const method of instances.has(fn) ? Object.getOwnPropertyNames(fn.prototype) : []) {
      callWithEach(method, (args) => instances.get(fn)()[method](...args));
    }
  }
  note(process.env);
  for (let turn = 0; turn < 10; turn++) await pause();
  return { calls, seen: seen.join('\n') };
}
