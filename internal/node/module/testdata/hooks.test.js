const assert = require('assert');
const { registerHooks, findSourceMap, SourceMap } = require('module');
const path = require('path');
const { test } = require('node:test');
const { pathToFileURL } = require('url');
const { write, run } = require('./project.js');

test('registerHooks sees require and import, the latest hook first, until it is removed', async () => {
  write({ 'word.cjs': 'exports.word = "plain"', 'word.mjs': 'export const word = "plain"' });
  const replacing = (from, to) => registerHooks({
    load(url, context, nextLoad) {
      const loaded = nextLoad(url, context);
      return url.includes('/word.') ? { ...loaded, source: String(loaded.source).replace(from, to) } : loaded;
    },
  });
  const hooks = [replacing('plain', 'first'), replacing('first', 'second')];
  assert.equal(require(path.resolve('word.cjs')).word, 'second');
  assert.equal((await import(pathToFileURL('word.mjs'))).word, 'second');
  for (const hook of hooks) hook.deregister();
  assert.equal((await import(`${pathToFileURL('word.mjs')}?again`)).word, 'plain');
});

test('hooks can invent modules', async (t) => {
  const sources = { commonjs: 'exports.answer = 42', module: 'export const answer = 42' };
  const hooks = registerHooks({
    resolve: (specifier, context, next) => (specifier.startsWith('made:') ? { url: specifier, shortCircuit: true } : next(specifier)),
    load(url, context, next) {
      const format = url.slice('made:'.length);
      return url.startsWith('made:') ? { format, source: sources[format], shortCircuit: true } : next(url);
    },
  });
  t.after(() => hooks.deregister());
  assert.equal(require('made:commonjs').answer, 42);
  assert.equal((await import('made:module')).answer, 42);
  assert.equal(require('node:path'), path);
  assert.throws(() => require('./absent'), { code: 'MODULE_NOT_FOUND' });
});

test('a hook must call the next, or say that it does not', (t) => {
  const hooks = registerHooks({ resolve: () => ({ url: 'node:path' }) });
  t.after(() => hooks.deregister());
  assert.throws(() => require('anything'), { code: 'ERR_INVALID_RETURN_PROPERTY_VALUE' });
});

test('register runs hooks that await on another thread', () => {
  write({
    'hooks.mjs': `
      import { isMainThread } from 'node:worker_threads';
      import { readFile } from 'node:fs/promises';
      let greeting;
      export function initialize(data) { greeting = data.greeting; }
      export function resolve(specifier, context, next) {
        if (specifier === 'never') return new Promise(() => {});
        return next(specifier === 'alias' ? './note.txt' : specifier);
      }
      export async function load(url, context, next) {
        if (!url.endsWith('.txt')) return next(url);
        const text = [greeting, await readFile(new URL(url)), isMainThread].join(' ');
        return { format: 'module', source: 'export default ' + JSON.stringify(text), shortCircuit: true };
      }`,
    'setup.mjs': `
      import { register } from 'node:module';
      register('./hooks.mjs', import.meta.url, { data: { greeting: 'hello' } });`,
    'note.txt': 'note',
    'main.mjs': `
      import note from 'alias';
      console.log(note, import.meta.resolve('./absent.js').endsWith('/absent.js'));
      await import('./absent.js').catch((error) => console.log(error.code));`,
    'main.cjs': 'console.log(require.main === module)',
    'stuck.mjs': 'import "never"',
  });
  const runHooked = (file) => run('--import', './setup.mjs', file);
  assert.equal(runHooked('main.mjs').stdout, 'hello note false true\nERR_MODULE_NOT_FOUND\n');
  assert.equal(runHooked('main.cjs').stdout, 'true\n');
  if (process.versions.gonode) assert.equal(runHooked('stuck.mjs').status, 13);
});

test('findSourceMap gives the map of a module that was loaded with source maps on', () => {
  const payload = { version: 3, sources: ['origin.ts'], names: ['one'], mappings: 'AAAA,IAEEA;AACA' };
  write({ 'built.js': 'let a;\n//# sourceMappingURL=built.map', 'built.map': payload });
  process.setSourceMapsEnabled(true);
  require(path.resolve('built.js'));

  const map = findSourceMap(path.resolve('built.js'));
  assert(map instanceof SourceMap);
  assert.deepEqual(map.findOrigin(1, 6), { name: 'one', fileName: pathToFileURL('origin.ts').href, lineNumber: 3, columnNumber: 4 });
  assert.equal(new SourceMap(payload).findEntry(1, 0).originalLine, 3);
  assert.equal(findSourceMap(__filename), undefined);
});
