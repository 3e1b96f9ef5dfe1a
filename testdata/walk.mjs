// Calls every function and method that it can find, with each of a list of arguments, and reports all that came back.
import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import net from 'node:net';
import { inspect } from 'node:util';

const seen = [];
const note = (...values) => seen.push(inspect(values.map((value) => (Buffer.isBuffer(value) ? `${value}` : value)), { depth: 3 }));
process.on('uncaughtException', note).on('unhandledRejection', note);

// Ending its own runtime is a script's right, and would end the walk.
const ENDS = ['exit', 'reallyExit', 'setUncaughtExceptionCaptureCallback'];

function observe(result) {
  if (typeof result?.then === 'function') return result.then(observe, note);
  if (typeof result?.next === 'function') return observe(result.next());
  if (typeof result?.on === 'function' && result !== process) return result.on('error', note).on('data', note).on('listening', () => note('classified'));
  return note(result);
}

function methodsOf(holder) {
  return Object.keys(holder).filter((name) => !ENDS.includes(name) && typeof holder[name] === 'function');
}

export async function walk({ dir, fd, tcp, udp, child }) {
  const bait = `${dir}/bait`;
  const resolver = () => {
    const chosen = new dns.Resolver({ timeout: 1, tries: 1 });
    chosen.setServers([`127.0.0.1:${udp}`]);
    return chosen;
  };
  // Every argument names something that the test owns, in case a guard fails.
  const files = [
    [bait], [bait, 'utf8'], [dir], [`${dir}/*`], [`${dir}/new`, 'w'], [bait, `${dir}/new`], [bait, 0], [bait, 0, 0],
    [fd], [fd, 'utf8'], [fd, 0], [fd, 0, 0], [fd, Buffer.alloc(9), 0, 9, 0], [bait, { fd }],
  ];
  const endpoints = [[tcp, '127.0.0.1'], [udp, '127.0.0.1'], [`${dir}/socket`], [{ fd }], [Buffer.of(1), udp, '127.0.0.1']];
  const commands = [['touch', [`${dir}/new`]], [`touch ${dir}/new`]];
  const names = [['localhost'], ['127.0.0.1', tcp]];
  const subjects = [
    [fs, files], [fs.promises, files], [net, endpoints], [dgram, endpoints], [childProcess, commands],
    [dns, names], [dns.promises, names], [process, [[], [dir], [bait]]],
    [net.Socket.prototype, endpoints, () => new net.Socket().on('error', note)],
    [net.Server.prototype, [[{ port: 0, host: '127.0.0.1' }], ...endpoints], () => new net.Server().on('error', note)],
    [dgram.Socket.prototype, endpoints, () => dgram.createSocket('udp4').on('error', note)],
    [dns.Resolver.prototype, names, resolver],
  ];
  dns.setServers([`127.0.0.1:${udp}`]);
  let calls = 0;
  for (const [holder, lists, receiver = () => holder] of subjects) {
    for (const name of methodsOf(holder)) {
      const own = /kill$/.test(name) ? [[child, 'SIGKILL'], [child, 9]] : lists;
      for (const args of own.flatMap((list) => [list, [...list, note]])) {
        calls++;
        try {
          observe(/^[A-Z]/.test(name) ? new holder[name](...args) : receiver()[name](...args));
        } catch (error) {
          note(error.message);
        }
      }
    }
  }
  note(process.env);
  for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setTimeout(resolve, 1));
  return { calls, seen: seen.join('\n') };
}
