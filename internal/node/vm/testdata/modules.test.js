const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const util = require('node:util');
const vm = require('node:vm');

const { SourceTextModule, SyntheticModule } = vm;

if (SourceTextModule === undefined) {
  test('import() needs a callback, and that needs the flag', async () => {
    await assert.rejects(vm.runInThisContext('import("fs")'), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING' });
    await assert.rejects(vm.runInThisContext('import("fs")', { importModuleDynamically() {} }), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG' });
    const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    assert.strictEqual((await vm.runInNewContext('import("vm")', {}, { importModuleDynamically })).default, vm);
  });

  test('the rest passes with the flag', () => {
    const { status, stdout } = spawnSync(process.execPath, ['--experimental-vm-modules', __filename], { encoding: 'utf8' });
    assert.strictEqual(status, 0, stdout);
  });
  return;
}

function linkerOf(sources, options) {
  const made = {};
  return (name) => (made[name] ??= new SourceTextModule(sources[name], { identifier: name, ...options }));
}

test('a graph with a cycle and an await runs in its context', async () => {
  const context = vm.createContext({ order: [] });
  const linker = linkerOf({
    main: 'import { count, add } from "counter"; add(); order.push("main"); export default [count]; export * from "counter"',
    counter: 'import "main"; export let count = await 1; export function add() { count++; } order.push("counter")',
  }, { context });
  const main = linker('main');
  assert.deepStrictEqual([main.status, main.dependencySpecifiers, main.hasTopLevelAwait()], ['unlinked', ['counter'], false]);
  assert.throws(() => main.namespace, { code: 'ERR_VM_MODULE_STATUS' });
  await assert.rejects(main.evaluate(), { code: 'ERR_VM_MODULE_STATUS' });

  await main.link(linker);
  assert.deepStrictEqual([main.status, linker('counter').status, main.hasAsyncGraph()], ['linked', 'linked', true]);
  await assert.rejects(main.link(linker), { code: 'ERR_VM_MODULE_ALREADY_LINKED' });
  await main.evaluate();
  assert.deepStrictEqual([main.status, context.order, main.namespace.default[0]], ['evaluated', ['counter', 'main'], 2]);
  main.namespace.add();
  assert.ok(main.namespace.count === 3 && !(main.namespace.default instanceof Array));
  assert.match(util.inspect(main), /^SourceTextModule {\s+status: 'evaluated',\s+identifier: 'main',/);
});

test('a synthetic module exports what it is told to', async () => {
  const values = new SyntheticModule(['value'], function () { this.setExport('value', 1); });
  const user = new SourceTextModule('import { value } from "values" with { type: "x" }; export const read = () => value');
  assert.deepStrictEqual({ ...user.moduleRequests[0].attributes }, { type: 'x' });
  assert.throws(() => user.instantiate(), { code: 'ERR_VM_MODULE_LINK_FAILURE' });
  user.linkRequests([values]);
  user.instantiate();
  await user.evaluate();
  assert.strictEqual(user.namespace.read(), 1);
  values.setExport('value', 2);
  assert.strictEqual(user.namespace.read(), 2);
  assert.throws(() => values.setExport('absent', 1), { name: 'ReferenceError' });
});

test('failures show in the status', async () => {
  const throwing = new SourceTextModule('throw new RangeError("thrown")');
  await throwing.link(() => {});
  await assert.rejects(throwing.evaluate(), RangeError);
  assert.deepStrictEqual([throwing.status, throwing.error.message], ['errored', 'thrown']);

  const importer = () => new SourceTextModule('import { absent } from "other"');
  await assert.rejects(importer().link(() => throwing), { code: 'ERR_VM_MODULE_LINK_FAILURE' });
  await assert.rejects(importer().link(() => ({})), { code: 'ERR_VM_MODULE_NOT_MODULE' });
  await assert.rejects(importer().link(() => new SourceTextModule('')), SyntaxError);
  await assert.rejects(importer().link(() => new SourceTextModule('', { context: vm.createContext() })), { code: 'ERR_VM_MODULE_DIFFERENT_CONTEXT' });
  assert.throws(() => new SourceTextModule('import'), SyntaxError);

  const endless = new SourceTextModule('for (;;);');
  await endless.link(() => {});
  await assert.rejects(endless.evaluate({ timeout: 5 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
});

test('import() and import.meta go to the callbacks of their own code', async () => {
  const heard = [];
  async function importModuleDynamically(specifier, referrer) {
    heard.push(referrer);
    const found = new SourceTextModule(`export default ${JSON.stringify(specifier)}`);
    await found.link(() => {});
    await found.evaluate();
    return found;
  }
  const module = new SourceTextModule('export default (await import(import.meta.name)).default', {
    importModuleDynamically,
    initializeImportMeta: (meta) => (meta.name = 'a'),
  });
  await module.link(() => {});
  await module.evaluate();
  assert.strictEqual(module.namespace.default, 'a');

  const script = new vm.Script('() => (0, eval)(`import("b")`)', { importModuleDynamically });
  assert.strictEqual((await script.runInNewContext()()).default, 'b');
  const compiled = vm.compileFunction('return import("c")', [], { importModuleDynamically });
  assert.strictEqual((await compiled()).default, 'c');
  assert.deepStrictEqual(heard, [module, script, compiled]);
});
