// Runs one test: host.cjs sloppy|strict|module TEST HARNESS...
// It provides what test262's INTERPRETING.md asks of a host, except agents and gc.
const { readFileSync, writeSync } = require('node:fs');
const vm = require('node:vm');

const [mode, test, ...harness] = process.argv.slice(2);
const { exit } = process;

function print(text) {
  writeSync(1, `${text}\n`);
}

function fail(error) {
  print(`uncaught ${error?.constructor?.name}: ${error?.message}`);
  exit(1);
}

function evaluate(source, filename) {
  return vm.runInThisContext(source, { filename, importModuleDynamically: vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER });
}

function detachArrayBuffer(buffer) {
  structuredClone(buffer, { transfer: [buffer] });
}

function createRealm() {
  const context = vm.createContext();
  return equip((source) => vm.runInContext(source, context));
}

function equip(evalScript) {
  const global = evalScript('globalThis');
  const hidden = (value) => ({ value, writable: true, configurable: true });
  Object.defineProperties(global, {
    print: hidden(print),
    $262: hidden({ global, evalScript, createRealm, detachArrayBuffer }),
  });
  return global.$262;
}

// The language itself does not mind a rejection that nobody handles.
process.on('unhandledRejection', () => {});
equip(evaluate);
for (const file of harness) evaluate(readFileSync(file, 'utf8'), file);

if (mode === 'module') {
  import(require('node:url').pathToFileURL(test)).catch(fail);
} else {
  const directive = mode === 'strict' ? '"use strict";' : '';
  try {
    evaluate(directive + readFileSync(test, 'utf8'), test);
  } catch (error) {
    fail(error);
  }
}
