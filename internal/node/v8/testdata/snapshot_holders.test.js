// Each parcel is kept by only a callback that is waiting, or by the state of a built-in.
const assert = require('node:assert');
const { execFile } = require('node:child_process');
const events = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const timers = require('node:timers/promises');
const { promisify } = require('node:util');
const v8 = require('node:v8');
const zlib = require('node:zlib');

const readSnapshot = require('./snapshot_reader');

const never = 1e6;
const kept = [];
globalThis.kept = kept;

const holders = {
  timer: (callback) => setTimeout(callback, never),
  sleep: (callback) => timers.setTimeout(never).then(callback),
  tick: (callback) => process.nextTick(() => {}, callback),
  microtask: (callback) => queueMicrotask(callback),
  job: (callback) => Promise.resolve().then(callback),
  resolver: (callback) => new Promise((resolve) => kept.push(resolve)).finally(callback),
  promisified: (callback) => promisify((done) => kept.push(done))().then(callback),
  once: (callback) => events.once(process, 'never').then(callback),
  server: (callback) => http.createServer(callback).listen('socket'),
  child: (callback) => execFile(process.execPath, ['--version'], callback),
  watcher: (callback) => fs.watch('.', callback),
  stat: (callback) => fs.stat('.', callback),
  promisedStat: (callback) => fs.promises.stat('.').then(callback),
  gzip: (callback) => zlib.gzip('text', callback),
  channel: (callback) => { new BroadcastChannel('news').onmessage = callback; },
};

class Parcel {
  constructor(name) {
    this[name] = [];
  }
}

for (const [name, hold] of Object.entries(holders)) {
  const parcel = new Parcel(name);
  hold(() => parcel);
}

const { instances } = readSnapshot(fs.readFileSync(v8.writeHeapSnapshot(), 'utf8'));
const found = new Set(instances('Parcel').flatMap(({ edges }) => edges.map(({ name }) => name)));
assert.deepStrictEqual(Object.keys(holders).filter((name) => !found.has(name)), []);
process.exit();
