const { Context } = native;
const contexts = new WeakMap();
const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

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
  if (option(options, 'microtaskMode', (value, name) => errors.checkOneOf(value, name, ['afterEvaluate']))) {
    throw errors.unsupported('The microtaskMode option');
  }
  const context = new Context(bare ? {} : sandbox, option(options, 'codeGeneration', checkCodeGeneration));
  const handle = bare ? context.global : sandbox;
  contexts.set(handle, context);
  return handle;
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
  #code;
  #source;
  #run;
  #forContext;

  constructor(code, options) {
    options = toOptions(options);
    this.#code = `${code}`;
    this.#source = sourceOptions(options, 'evalmachine.<anonymous>');
    reportCache(this, options);
    this.#run = native.compile(this.#code, this.#source);
    this.sourceMapURL = /^\s*\/\/[#@] sourceMappingURL=(\S+)\s*$/m.exec(this.#code)?.[1];
  }

  runInThisContext(options) {
    return supervise(options, this.#run);
  }

  runInContext(contextifiedObject, options) {
    const context = contextOf(contextifiedObject);
    this.#forContext ??= native.compileForContext(this.#code, this.#source);
    return supervise(options, () => context.run(this.#forContext));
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
  contextOf(contextifiedObject);
  return new Script(code, options).runInContext(contextifiedObject, toOptions(options));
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
  native.checkFunctionBody(code, source, params.join());
  const expression = `(function (${params.join(', ')}) {\n${code}\n})`;
  source.lineOffset--;

  if (parsingContext === undefined && extensions.length === 0) {
    return reportCache(native.compile(expression, source)(), options);
  }
  const context = contexts.get(parsingContext) ?? new Context(globalThis);
  return reportCache(context.run(native.compileForContext(expression, source), extensions), options);
}

return {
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
