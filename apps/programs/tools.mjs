// What yarn, nyc, Jest and tinypool ask of process and of child processes.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import processOnSpawn from 'process-on-spawn';
import Tinypool from 'tinypool';

const require = createRequire(import.meta.url);
const project = mkdtempSync(join(tmpdir(), 'tools-'));
process.on('exit', () => rmSync(project, { recursive: true }));
const write = (name, content) => writeFileSync(join(project, name), content);
const run = (...args) => execFileSync(process.execPath, args, { cwd: project, env: { HOME: project }, encoding: 'utf8' }).trim();

mkdirSync(join(project, 'greeting'));
write('greeting/package.json', JSON.stringify({ name: 'greeting', version: '1.0.0' }));
write('greeting/index.js', 'module.exports = "installed by yarn";');
write('package.json', JSON.stringify({ private: true, dependencies: { greeting: 'file:greeting' } }));
run('--no-deprecation', require.resolve('yarn/bin/yarn.js'), 'install', '--offline', '--silent', '--non-interactive');
console.log(run('-p', 'require("greeting")'));

processOnSpawn.addListener(({ env }) => { env.COVERED = 'set on spawn'; });
console.log(run('-p', 'process.env.COVERED'));

const sandboxed = require(join(require.resolve('jest-util'), '../createProcessObject')).default();
sandboxed.on('ping', () => console.log('the copy of process emits')).emit('ping');
console.log('listeners on the real one:', process.listenerCount('ping'));

write('task.mjs', 'export default ({ a, b }) => a * b;');
const pool = new Tinypool({ filename: pathToFileURL(join(project, 'task.mjs')).href, runtime: 'child_process', maxThreads: 1 });
console.log(await pool.run({ a: 6, b: 7 }));
await pool.destroy();
