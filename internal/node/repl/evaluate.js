// The default evaluator. native offers wrapAwait, isUnfinished and declaredNames.

const vm = require('vm');

const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
const REPL_MODE_STRICT = Symbol('repl-strict');

class Recoverable extends SyntaxError {
  constructor(err) {
    super();
    this.err = err;
  }
}

function compile(code, filename, isStrict) {
  // At a prompt, braces more likely hold an object than a block.
  if (/^\s*\{/.test(code) && !/;\s*$/.test(code)) {
    try {
      return compile(`(${code}\n)`, filename, isStrict);
    } catch {
      // A block after all.
    }
  }
  const wrapped = code.includes('await') ? native.wrapAwait(code) : undefined;
  // Without the second statement, a declaration would give the directive as its value.
  const source = (isStrict ? "'use strict'; void 0; " : '') + (wrapped ?? code);
  return { script: new vm.Script(source, { filename, importModuleDynamically }), awaits: wrapped !== undefined, source };
}

function isValidSyntax(code) {
  try {
    compile(code);
    return true;
  } catch {
    return false;
  }
}

// A terminal turns Ctrl-C into a signal only while it is not raw.
function interruptibly(server, run) {
  if (!server.breakEvalOnSigint) return run(false);
  const ignore = () => {};
  process.on('SIGINT', ignore);
  if (server.terminal) server._setRawMode(false);
  try {
    return run(true);
  } finally {
    if (server.terminal && !server.closed) server._setRawMode(true);
    process.off('SIGINT', ignore);
  }
}

function runIn(context, script, options) {
  return context === globalThis ? script.runInThisContext(options) : script.runInContext(context, options);
}

function evaluate(code, context, filename, callback) {
  let compiled;
  let result;
  try {
    compiled = compile(code, filename, this.replMode === REPL_MODE_STRICT);
  } catch (error) {
    return callback(native.isUnfinished(code) ? new Recoverable(error) : error);
  }
  // A callback cannot tell a falsy exception from success.
  const fail = (thrown) => callback(thrown || new Error(`${thrown} was thrown`));
  try {
    result = interruptibly(this, (breakOnSigint) => runIn(context, compiled.script, { breakOnSigint, displayErrors: false }));
  } catch (thrown) {
    return fail(thrown);
  }
  for (const name of native.declaredNames(compiled.source)) this.declared.add(name);
  return compiled.awaits ? result.then((value) => callback(null, value), fail) : callback(null, result);
}

return { evaluate, isValidSyntax, Recoverable, REPL_MODE_STRICT, runIn };
