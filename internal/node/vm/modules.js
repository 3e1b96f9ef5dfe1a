// The loader links and evaluates these modules. Here is how a script supplies their dependencies.
const { contexts, option, sourceOptions, importFunctionOf, supervise } = native.helpers;

const states = new WeakMap();
const unnamedModules = new WeakMap(); // How many each context has had.

const badStatus = (requirement) => errors.error('ERR_VM_MODULE_STATUS', `Module status ${requirement}`);
const linkFailure = (message) => errors.error('ERR_VM_MODULE_LINK_FAILURE', message);

function stateOf(module) {
  if (!states.has(module)) throw errors.typeError('ERR_INVALID_THIS', 'Value of "this" must be of type Module');
  return states.get(module);
}

// phase is the status until the module is linked. From then on the loader knows.
function statusOf({ phase, handle }) {
  return phase === 'linked' ? native.status(handle) : phase;
}

function newState({ context, identifier }) {
  if (context !== undefined && !contexts.has(errors.checkObject(context, 'context'))) {
    throw errors.invalidArgType('options.context', context, 'vm.Context');
  }
  if (identifier === undefined) {
    const count = unnamedModules.get(context ?? globalThis) ?? 0;
    unnamedModules.set(context ?? globalThis, count + 1);
    identifier = `vm:module(${count})`;
  }
  errors.checkString(identifier, 'options.identifier');
  return { context, identifier, phase: 'unlinked', requests: [], places: [], dependencies: undefined };
}

function dependencyOf(importer, module) {
  if (!states.has(module)) throw errors.error('ERR_VM_MODULE_NOT_MODULE', 'Provided module is not an instance of Module');
  if (module.context !== importer.context) {
    throw errors.error('ERR_VM_MODULE_DIFFERENT_CONTEXT', 'Linked modules must use the same context');
  }
  return states.get(module);
}

// A script sees each request once. places has its index for each that the loader has.
function readRequests(state) {
  const known = new Map();
  for (const request of native.requests(state.handle)) {
    const key = JSON.stringify(request);
    if (!known.has(key)) {
      known.set(key, state.requests.length);
      Object.freeze(request.attributes);
      state.requests.push(Object.freeze(Object.assign(request, { phase: 'evaluation' })));
    }
    state.places.push(known.get(key));
  }
  Object.freeze(state.requests);
  state.specifiers = Object.freeze(state.requests.map(({ specifier }) => specifier));
}

function supply(state, dependencies) {
  state.dependencies = dependencies;
  native.supply(state.handle, state.places.map((place) => dependencies[place].handle));
}

// graphOf returns the modules that one reaches, without going through those that isLeaf accepts.
function graphOf(root, isLeaf) {
  const graph = new Set([root]);
  for (const state of graph) {
    if (!isLeaf(state)) state.dependencies?.forEach((dependency) => graph.add(dependency));
  }
  return [...graph];
}

function instantiate(root) {
  const graph = graphOf(root, ({ phase }) => phase === 'linked');
  const unsupplied = graph.find(({ requests, dependencies }) => requests.length > 0 && dependencies === undefined);
  if (unsupplied) {
    const { requests: [{ specifier }], identifier } = unsupplied;
    throw linkFailure(`request for '${specifier}' can not be resolved on module '${identifier}' that is not linked`);
  }
  native.link(root.handle);
  for (const state of graph) state.phase = 'linked';
}

// askLinker supplies a module and, unless another call is at work on them, its dependencies.
async function askLinker(module, linker) {
  const state = states.get(module);
  state.phase = 'linking';
  try {
    supply(state, await Promise.all(state.requests.map(async ({ specifier, attributes }) => {
      const found = await linker(specifier, module, { attributes, assert: attributes });
      const dependency = dependencyOf(state, found);
      if (found.status === 'errored') {
        throw Object.assign(linkFailure(`request for '${specifier}' resolved to an errored module`), { cause: found.error });
      }
      if (found.status === 'unlinked') await askLinker(found, linker);
      return dependency;
    })));
  } catch (error) {
    Object.assign(state, { phase: 'errored', error });
    throw error;
  }
}

class Module {
  constructor(state) {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
    states.set(this, state);
  }

  get identifier() {
    return stateOf(this).identifier;
  }

  get context() {
    return stateOf(this).context;
  }

  get status() {
    return statusOf(stateOf(this));
  }

  get namespace() {
    const { phase, handle } = stateOf(this);
    if (phase !== 'linked') throw badStatus('must not be unlinked or linking');
    return native.namespace(handle);
  }

  get error() {
    const state = stateOf(this);
    if (statusOf(state) !== 'errored') throw badStatus('must be errored');
    return state.phase === 'errored' ? state.error : native.failure(state.handle);
  }

  async link(linker) {
    const state = stateOf(this);
    errors.checkFunc(linker, 'linker');
    if (this.status === 'linked') throw errors.error('ERR_VM_MODULE_ALREADY_LINKED', 'Module has already been linked');
    if (this.status !== 'unlinked') throw badStatus('must be unlinked');

    await askLinker(this, linker);
    try {
      instantiate(state);
    } catch (error) {
      state.phase = 'unlinked';
      throw error;
    }
  }

  async evaluate(options = {}) {
    const state = stateOf(this);
    errors.checkObject(options, 'options');
    const { timeout, breakOnSigint } = options;
    const completion = supervise({ timeout, breakOnSigint, displayErrors: false }, () => {
      if (state.phase !== 'linked' || this.status === 'evaluating') throw badStatus('must be one of linked, evaluated, or errored');
      return native.evaluate(state.handle, contexts.get(state.context));
    });
    if (completion !== undefined) await completion;
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { identifier, context } = stateOf(this);
    const { name } = this.constructor;
    if (depth < 0) return `[${name}]`;
    const fields = { status: this.status, identifier, context };
    Object.defineProperty(fields, 'constructor', { value: this.constructor });
    return require('util').inspect(Object.setPrototypeOf(fields, Object.getPrototypeOf(this)), { ...options, customInspect: false });
  }
}

class SourceTextModule extends Module {
  constructor(code, options = {}) {
    errors.checkString(code, 'sourceText');
    const state = newState(errors.checkObject(options, 'options'));
    const source = { ...sourceOptions(options, ''), filename: state.identifier };
    const initializeImportMeta = option(options, 'initializeImportMeta', errors.checkFunc);
    if (option(options, 'cachedData', errors.checkBytes)?.byteLength > 0) {
      throw errors.error('ERR_VM_MODULE_CACHED_DATA_REJECTED', 'cachedData buffer was rejected');
    }
    super(state);

    state.handle = native.compileModule(code, source, contexts.get(state.context), importFunctionOf(options, state.identifier, () => this), () => {
      const meta = { __proto__: null };
      initializeImportMeta?.(meta, this);
      return meta;
    });
    readRequests(state);
  }

  get moduleRequests() {
    return stateOf(this).requests;
  }

  get dependencySpecifiers() {
    return stateOf(this).specifiers;
  }

  linkRequests(modules) {
    const state = stateOf(this);
    if (this.status !== 'unlinked') throw badStatus('must be unlinked');
    const dependencies = Array.from(errors.checkArray(modules, 'modules'), (module) => dependencyOf(state, module));
    if (dependencies.length !== state.requests.length) {
      throw errors.typeError('ERR_MODULE_LINK_MISMATCH', `Modules to be linked count ${modules.length} does not match requests count ${state.requests.length}`);
    }
    supply(state, dependencies);
  }

  instantiate() {
    if (statusOf(stateOf(this)) !== 'unlinked') throw badStatus('must be unlinked');
    instantiate(states.get(this));
  }

  hasTopLevelAwait() {
    return native.awaits(stateOf(this).handle);
  }

  hasAsyncGraph() {
    if (stateOf(this).phase !== 'linked') throw badStatus('must be instantiated');
    return graphOf(states.get(this), () => false).some(({ handle }) => native.awaits(handle));
  }

  createCachedData() {
    if (!['unlinked', 'linking', 'linked'].includes(statusOf(stateOf(this)))) {
      throw errors.error('ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA', 'Cached data cannot be created for a module which has been evaluated');
    }
    return require('buffer').Buffer.alloc(0);
  }
}

class SyntheticModule extends Module {
  constructor(exportNames, evaluateCallback, options = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw errors.invalidArgType('exportNames', exportNames, 'Array of unique strings');
    }
    const exports = { __proto__: null };
    for (const name of exportNames) {
      if (name in exports) throw errors.invalidArgValue(`exportNames.${name}`, name, 'is duplicated');
      exports[name] = undefined;
    }
    errors.checkFunc(evaluateCallback, 'evaluateCallback');
    const state = newState(errors.checkObject(options, 'options'));
    super(state);

    const handle = native.synthesize(contexts.get(state.context), exports, () => Reflect.apply(evaluateCallback, this, []));
    Object.assign(state, { phase: 'linked', exports, handle });
  }

  // It has nothing to link.
  link() {
    stateOf(this);
  }

  setExport(name, value) {
    const { exports, handle } = stateOf(this);
    if (!(errors.checkString(name, 'name') in exports)) throw new ReferenceError(`Export '${name}' is not defined in module`);
    exports[name] = value;
    if (this.status === 'evaluated') native.publish(handle);
  }
}

return { Module, SourceTextModule, SyntheticModule };
