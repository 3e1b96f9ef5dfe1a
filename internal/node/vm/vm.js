const contexts = new WeakMap(); // The handle of each contextified object.
const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

// A syntax error belongs to the context under this option.
const parsingContextKey = Symbol('parsingContext');

const checkOffset = (value, name) => errors.checkInt(value, name, -(2 ** 31), 2 ** 31 - 1);

function option(options, key, check, fallback) {
  return options[key] === undefined ? fallback : check(options[key], `options.${key}`);
}

// A string in place of the options is the file's name.
function toOptions(options = {}) {
  return typeof options === 'string' ? { filename: options } : errors.checkObject(options, 'options');
}

function sourceOptions(options, defaultName) {
  return {
    filename: option(options, 'filename', errors.checkString, defaultName),
    lineOffset: option(options, 'lineOffset', checkOffset, 0),
    columnOffset: option(options, 'columnOffset', checkOffset, 0),
  };
}

// goja's programs cannot be saved, so no cache is produced and any is rejected.
function reportCache(target, options) {
  if (option(options, 'cachedData', errors.checkBytes)) target.cachedDataRejected = true;
  if (option(options, 'produceCachedData', errors.checkBool)) target.cachedDataProduced = false;
  return target;
}

function supervise(options = {}, run) {
  errors.checkObject(options, 'options');
  const timeout = option(options, 'timeout', (value, name) => errors.checkInt(value, name, 1, 2 ** 32 - 1));
  const displayErrors = option(options, 'displayErrors', errors.checkBool, true);
  const guarded = option(options, 'breakOnSigint', errors.checkBool) ? () => native.withBreakOnSigint(run) : run;
  try {
    return timeout === undefined ? guarded() : native.withTimeout(timeout, guarded);
  } catch (error) {
    if (displayErrors) native.showThrowSite(error);
    throw error;
  }
}

// importFunctionOf returns what does the import() of some code. getReferrer gives what stands for that code.
function importFunctionOf({ importModuleDynamically: callback }, filename, getReferrer) {
  if (callback === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    return (specifier, attributes) => native.importFrom(filename, specifier, { with: attributes });
  }
  if (callback !== undefined) errors.checkFunc(callback, 'options.importModuleDynamically');

  return async (specifier, attributes) => {
    if (callback === undefined) {
      throw errors.typeError('ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', 'A dynamic import callback was not specified.');
    }
    if (modules === undefined) {
      const message = 'A dynamic import callback was invoked without --experimental-vm-modules';
      throw errors.typeError('ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG', message);
    }
    const found = await callback(specifier, getReferrer(), attributes, 'evaluation');
    if (require('util').types.isModuleNamespaceObject(found)) return found;
    if (!(found instanceof modules.Module)) throw errors.error('ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
    if (found.status === 'errored') throw found.error;
    return found.namespace;
  };
}

function isContext(object) {
  if (typeof object !== 'object' || object === null) throw errors.invalidArgType('object', object, 'object');
  return contexts.has(object);
}

function contextOf(object) {
  if (!isContext(object)) throw errors.invalidArgType('contextifiedObject', object, 'vm.Context');
  return contexts.get(object);
}

function checkCodeGeneration(value, name) {
  errors.checkObject(value, name);
  for (const key of ['strings', 'wasm']) {
    if (value[key] !== undefined) errors.checkBool(value[key], `${name}.${key}`);
  }
  return value;
}

function createContext(sandbox = {}, options = {}) {
  const bare = sandbox === constants.DONT_CONTEXTIFY;
  if (!bare && isContext(sandbox)) return sandbox;

  errors.checkObject(options, 'options');
  option(options, 'name', errors.checkString);
  option(options, 'origin', errors.checkString);
  const microtaskMode = option(options, 'microtaskMode', (value, name) => errors.checkOneOf(value, name, ['afterEvaluate']));
  const { strings = true, wasm = true } = option(options, 'codeGeneration', checkCodeGeneration, {});
  importFunctionOf(options); // It is only checked: code always has a script or a module of its own.
  const context = native.newContext(bare ? undefined : sandbox, { strings, wasm, hasOwnJobs: microtaskMode !== undefined });
  const contextified = bare ? context.global : sandbox;
  contexts.set(contextified, context);
  return contextified;
}

function contextOptions(options) {
  return {
    name: option(options, 'contextName', errors.checkString),
    origin: option(options, 'contextOrigin', errors.checkString),
    codeGeneration: option(options, 'contextCodeGeneration', checkCodeGeneration),
    microtaskMode: option(options, 'microtaskMode', errors.checkString),
  };
}

class Script {
  #compiled;
  #import;

  constructor(code, options) {
    options = toOptions(options);
    code = `${code}`;
    const source = sourceOptions(options, 'evalmachine.<anonymous>');
    reportCache(this, options);
    this.#import = importFunctionOf(options, source.filename, () => this);
    this.#compiled = native.compile(code, source, options[parsingContextKey]);
    this.sourceMapURL = /^\s*\/\/[#@] sourceMappingURL=(\S+)\s*$/m.exec(code)?.[1];
  }

  runInThisContext(options) {
    return supervise(options, () => native.run(this.#compiled, undefined, this.#import));
  }

  runInContext(contextifiedObject, options) {
    const context = contextOf(contextifiedObject);
    return supervise(options, () => native.run(this.#compiled, context, this.#import));
  }

  runInNewContext(contextObject, options) {
    return this.runInContext(createContext(contextObject, contextOptions(options ?? {})), options);
  }

  createCachedData() {
    return require('buffer').Buffer.alloc(0);
  }
}

function runInThisContext(code, options) {
  return new Script(code, options).runInThisContext(toOptions(options));
}

function runInContext(code, contextifiedObject, options) {
  const context = contextOf(contextifiedObject);
  options = { ...toOptions(options), [parsingContextKey]: context };
  return new Script(code, options).runInContext(contextifiedObject, options);
}

function runInNewContext(code, contextObject, options) {
  return runInContext(code, createContext(contextObject, contextOptions(toOptions(options))), options);
}

function compileFunction(code, params = [], options = {}) {
  errors.checkString(code, 'code');
  errors.checkArray(params, 'params').forEach((name, i) => errors.checkString(name, `params[${i}]`));
  const source = sourceOptions(errors.checkObject(options, 'options'), '');

  const { parsingContext } = options;
  if (parsingContext !== undefined && !contexts.has(parsingContext)) {
    throw errors.invalidArgType('options.parsingContext', parsingContext, 'Context');
  }
  const extensions = option(options, 'contextExtensions', errors.checkArray, []);
  extensions.forEach((object, i) => errors.checkObject(object, `options.contextExtensions[${i}]`));

  // Checked alone first, so that it cannot close the function around it.
  native.checkFunctionBody(code, source, contexts.get(parsingContext), params.join());
  const scopes = extensions.map((_, i) => `with (this[${i}]) `).join('');
  const factory = `(function () { ${scopes}return function (${params.join(', ')}) {\n${code}\n} })`;
  source.lineOffset--;
  source.body = code;

  const importFunction = importFunctionOf(options, source.filename, () => compiled);
  const compiled = Reflect.apply(native.run(native.compile(factory, source), contexts.get(parsingContext), importFunction), extensions, []);
  return reportCache(compiled, options);
}

native.helpers = { contexts, option, sourceOptions, importFunctionOf, supervise };
const modules = native.defineModules?.();

return {
  ...modules,
  Script,
  createContext,
  createScript: (code, options) => new Script(code, options),
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory: () => Promise.reject(errors.unsupported('vm.measureMemory')),
  constants,
};
