// The chains of module hooks, for registerHooks and register alike. native offers the
// loader's default steps, and the thread on which register's hooks run.

const { Buffer } = require('buffer');

const registered = [];
let thread;

function invalid(step, property, expected, actual) {
  const message = `Expected ${expected} to be returned for the "${property}" from the "${step}" hook but got ${errors.describe(actual)}.`;
  return errors.typeError('ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

const isBytes = (value) => ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

const checks = {
  resolve({ url }, isAsync) {
    if (typeof url !== 'string' || (isAsync && !URL.canParse(url))) throw invalid('resolve', 'url', 'a URL string', url);
  },

  load({ format, source }) {
    const mayLackSource = source == null && /^(builtin|addon|commonjs)/.test(format);
    if (!mayLackSource && typeof source !== 'string' && !isBytes(source)) {
      throw invalid('load', 'source', 'a string, an ArrayBuffer, or a TypedArray', source);
    }
  },
};

// Runs one step, resolve or load, of each hook: the latest first, and fallback last.
function runChain(hooks, step, subject, context, fallback, isAsync) {
  const chain = hooks.map((hook) => hook[step]).filter(Boolean);
  let finished = false;

  function check(result) {
    if (typeof result !== 'object' || result === null) {
      const message = `Expected an object to be returned from the "${step}" hook but got ${errors.describe(result)}.`;
      throw errors.typeError(isAsync ? 'ERR_INVALID_RETURN_VALUE' : 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
    }
    finished ||= result.shortCircuit === true;
    if (!finished && !isAsync) throw invalid(step, 'shortCircuit', 'true', result.shortCircuit);
    if (!finished) {
      throw errors.error('ERR_LOADER_CHAIN_INCOMPLETE', `"${step}" did not call the next hook in its chain and did not ` +
        'explicitly signal a short circuit. If this is intentional, include `shortCircuit: true` in the hook\'s return.');
    }
    return result;
  }

  function checkLast(result) {
    checks[step](result, isAsync);
    return result;
  }

  function call(index, nextSubject, changes) {
    errors.checkString(nextSubject, step === 'load' ? 'url' : 'specifier');
    Object.assign(context, changes);
    if (index >= 0) return chain[index](nextSubject, context, nextAt(index - 1));
    finished = true;
    return fallback(nextSubject, context);
  }

  function nextAt(index) {
    if (isAsync) return async (nextSubject, changes) => check(await call(index, nextSubject, changes));
    return (nextSubject, changes) => check(call(index, nextSubject, changes));
  }

  const result = nextAt(chain.length - 1)(subject);
  return isAsync ? result.then(checkLast) : checkLast(result);
}

function defaultLoad(url, context) {
  const loaded = native.load(url, context);
  if (loaded.source !== null) loaded.source = Buffer.from(loaded.source);
  return loaded;
}

function withText(loaded) {
  return isBytes(loaded.source) ? { ...loaded, source: new TextDecoder().decode(loaded.source) } : loaded;
}

// The hooks of register stand between those of registerHooks and the default step.
function runForImport(step, subject, context, fallback) {
  const askThread = (nextSubject, nextContext) => thread.request(step, [nextSubject, nextContext]);
  return runChain(registered, step, subject, context, thread?.steps.includes(step) ? askThread : fallback);
}

function noteChange() {
  native.intercept(registered.length > 0 || thread !== undefined, registered.length > 0);
}

return {
  runChain,
  defaultLoad,

  registerHooks({ resolve, load }) {
    if (resolve !== undefined) errors.checkFunc(resolve, 'hooks.resolve');
    if (load !== undefined) errors.checkFunc(load, 'hooks.load');
    const hooks = { resolve, load };
    Object.defineProperty(hooks, 'deregister', {
      value() {
        if (registered.includes(hooks)) registered.splice(registered.indexOf(hooks), 1);
        noteChange();
      },
    });
    registered.push(Object.freeze(hooks));
    noteChange();
    return hooks;
  },

  register(specifier, parentURL, options) {
    if (typeof parentURL === 'object' && parentURL !== null && !(parentURL instanceof URL)) {
      options = parentURL;
      parentURL = options.parentURL;
    }
    thread ??= native.thread.start();
    thread.steps = thread.request('register', [`${specifier}`, `${parentURL ?? 'data:'}`, options?.data], options?.transferList);
    noteChange();
  },

  resolveImport(specifier, parentURL, importAttributes) {
    const context = { conditions: native.conditions(), importAttributes, parentURL };
    const resolved = runForImport('resolve', specifier, context, native.resolve);
    return { url: resolved.url, format: resolved.format, importAttributes: resolved.importAttributes ?? importAttributes };
  },

  loadImport({ url, format, importAttributes }) {
    return withText(runForImport('load', url, { conditions: native.conditions(), format, importAttributes }, defaultLoad));
  },

  resolveRequire: (specifier, context, fallback) => runChain(registered, 'resolve', specifier, context, fallback),
  loadRequire: (url, context, fallback) => withText(runChain(registered, 'load', url, context, fallback)),
};
