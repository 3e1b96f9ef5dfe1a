const assert = require('assert');
const fs = require('fs');
const Module = require('module');
const { write } = require('./project');

write({
  'package.json': { name: 'app', exports: './own.js', imports: { '#dep': 'plain', '#lib/*': './lib/*.js' } },
  'own.js': 'module.exports = "own"',
  'lib/index.js': 'module.exports = "index"',
  'data.json': '\uFEFF{"a": 1}',
  'saved é.js': '\uFEFF// comment\r\nmodule.exports = `a\r\nb` // no newline',
  'script.js': '#!/usr/bin/env node\nexports.top = this === exports; return; exports.top = false',
  'cycle-a.js': 'exports.early = 1; exports.seen = require("./cycle-b"); exports.late = 2',
  'cycle-b.js': 'module.exports = Object.keys(require("./cycle-a"))',
  'throws.js': 'globalThis.attempts = (globalThis.attempts ?? 0) + 1; throw new Error("no")',
  'broken.js': 'const a = 1;\nconst b = ;',
  'hooked.txt': 'text',
  'node_modules/plain/package.json': { main: 'lib/start' },
  'node_modules/plain/lib/start.js': 'module.exports = "plain"',
  'node_modules/@scope/mapped/package.json': {
    exports: { '.': { import: './no.mjs', require: './yes.js' }, './x/*': './src/*.js', './x/private/*': null, './out': '../plain' },
  },
  'node_modules/@scope/mapped/yes.js': 'module.exports = "required"',
  'node_modules/@scope/mapped/src/a/b.js': 'module.exports = "pattern"',
});
fs.symlinkSync('../lib', 'node_modules/linked');
const local = Module.createRequire(`${process.cwd()}/`);

for (const [specifier, expected] of Object.entries({
  app: 'own', '#dep': 'plain', '#lib/index': 'index', './lib': 'index', './data': { a: 1 }, './saved é': 'a\nb',
  './script': { top: true }, plain: 'plain', '@scope/mapped': 'required', '@scope/mapped/x/a/b': 'pattern',
})) {
  assert.deepStrictEqual(local(specifier), expected);
}

for (const [specifier, code] of Object.entries({
  './absent': 'MODULE_NOT_FOUND',
  'node:absent': 'ERR_UNKNOWN_BUILTIN_MODULE',
  '#absent': 'ERR_PACKAGE_IMPORT_NOT_DEFINED',
  '@scope/mapped/yes.js': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
  '@scope/mapped/x/private/a': 'ERR_PACKAGE_PATH_NOT_EXPORTED',
  '@scope/mapped/x/../yes': 'ERR_INVALID_MODULE_SPECIFIER',
  '@scope/mapped/out': 'ERR_INVALID_PACKAGE_TARGET',
})) {
  assert.throws(() => local(specifier), { code });
}

assert.strictEqual(local.resolve('linked'), local.resolve('./lib'));
assert.deepStrictEqual(local('./cycle-a').seen, ['early']);
assert.throws(() => local('./broken'), { name: 'SyntaxError', stack: /broken\.js:2\nconst b = ;\n {10}\^\n\nSyntaxError: Unexpected token ';'/ });

assert.throws(() => local('./throws'));
assert.throws(() => local('./throws'));
assert.strictEqual(globalThis.attempts, 2);

const first = local('./data');
delete local.cache[local.resolve('./data')];
assert.notStrictEqual(local('./data'), first);

local.extensions['.txt'] = (module, filename) => module._compile(`module.exports = "${fs.readFileSync(filename)}"`, filename);
assert.strictEqual(local('./hooked'), 'text');
assert.strictEqual(require.main, module);
