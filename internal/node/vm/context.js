// A context is a global object that forwards to the user's sandbox, and a scope
// for `with` that holds every name, so that none reaches the real global.

const standardGlobals = `Object Function Array Number parseFloat parseInt Infinity NaN undefined Boolean String
  Symbol Date Promise RegExp Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  JSON Math ArrayBuffer Atomics Uint8Array Int8Array Uint16Array Int16Array Uint32Array Int32Array BigUint64Array
  BigInt64Array Uint8ClampedArray Float16Array Float32Array Float64Array DataView Map BigInt Set WeakMap WeakSet Proxy
  Reflect FinalizationRegistry WeakRef decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape eval
  isFinite isNaN Iterator SharedArrayBuffer Intl DisposableStack AsyncDisposableStack SuppressedError
  WebAssembly`.split(/\s+/);

const realGlobal = globalThis;
const realEval = eval;
const UNSET = Symbol('unset');

let enteringScope;
native.declareGlobal(native.contextName, () => enteringScope);

class Context {
  #lexicals = new Map();
  #constants = new Set();
  #variables = new Set();
  #scopes = new WeakSet();
  #plainScopes = new Map(); // those without extensions, by strictness
  #probing = false;
  #eval;
  #allowsEval;

  constructor(sandbox, { strings = true } = {}) {
    const builtIns = { __proto__: null };
    for (const name of standardGlobals) {
      Object.defineProperty(builtIns, name, { get: () => realGlobal[name], configurable: true });
    }
    const provide = (name, value) => Object.defineProperty(builtIns, name, { value });

    const ownGlobal = (value) => (value === sandbox ? this.global : value);
    this.global = sandbox === realGlobal ? sandbox : new Proxy(sandbox, {
      get: (target, key) => (key in target ? ownGlobal(target[key]) : builtIns[key]),
      has: (target, key) => key in target || key in builtIns,
      set: (target, key, value) => Reflect.set(target, key, value),
    });

    const evaluate = (code) => {
      if (!strings) throw new EvalError('Code generation from strings disallowed for this context');
      return this.run(native.compileForContext(code, { filename: '<eval>' }));
    };
    provide('globalThis', this.global);
    provide('console', new Proxy({}, { get: () => () => {} }));
    provide('Function', new Proxy(Function, {
      apply: (_, receiver, parts) => evaluate(functionSource(parts)),
      construct: (_, parts) => evaluate(functionSource(parts)),
    }));
    this.#eval = (code) => (typeof code === 'string' ? evaluate(code) : code);
    this.#allowsEval = strings;
    provide('eval', this.#eval);
  }

  // extensions are objects whose properties come before the context's own names.
  run(script, extensions = []) {
    this.#declare(script);
    enteringScope = extensions.length > 0 ? this.#newScope(script.strict, extensions.toReversed()) : this.#plainScope(script.strict);
    return script.run();
  }

  #declare({ variables, lexicals, constants }) {
    for (const name of [...lexicals, ...constants, ...variables]) {
      if (this.#lexicals.has(name) || (this.#variables.has(name) && !variables.includes(name))) {
        throw new SyntaxError(`Identifier '${name}' has already been declared`);
      }
    }
    for (const name of variables) this.#variables.add(name);
    for (const name of lexicals) this.#lexicals.set(name, undefined);
    for (const name of constants) {
      this.#lexicals.set(name, UNSET);
      this.#constants.add(name);
    }
  }

  #plainScope(strict) {
    if (!this.#plainScopes.has(strict)) this.#plainScopes.set(strict, this.#newScope(strict, []));
    return this.#plainScopes.get(strict);
  }

  #newScope(strict, extensions) {
    const holderOf = (name) => extensions.find((object) => name in object) ?? this.global;
    const isDeclared = (name) => this.#variables.has(name) || name in holderOf(name);

    const scope = new Proxy({ __proto__: null }, {
      has: (_, name) => !native.engineNames.includes(name),
      deleteProperty: (_, name) => !this.#variables.has(name) && Reflect.deleteProperty(holderOf(name), name),
      get: (_, name) => {
        if (name === native.contextName) return this;
        if (typeof name === 'symbol') return undefined;
        if (this.#lexicals.has(name)) return this.#readLexical(name);
        if (!this.#probing && !isDeclared(name)) throw new ReferenceError(`${name} is not defined`);
        const value = holderOf(name)[name];
        // Only the real eval can see a caller's variables.
        return value === this.#eval && this.#allowsEval ? realEval : value;
      },
      set: (_, name, value) => {
        if (this.#lexicals.has(name)) return this.#writeLexical(name, value);
        if (strict && !isDeclared(name)) throw new ReferenceError(`${name} is not defined`);
        if (Reflect.set(holderOf(name), name, value) || !strict) return true;
        throw new TypeError(`Cannot assign to read only property '${name}' of object '#<Object>'`);
      },
    });
    this.#scopes.add(scope);
    return scope;
  }

  #readLexical(name) {
    const value = this.#lexicals.get(name);
    if (value === UNSET) throw new ReferenceError(`Cannot access '${name}' before initialization`);
    return value;
  }

  #writeLexical(name, value) {
    if (this.#constants.has(name) && this.#lexicals.get(name) !== UNSET) {
      throw new TypeError('Assignment to constant variable.');
    }
    this.#lexicals.set(name, value);
    return true;
  }

  // Compiled code calls the rest.

  receiver(value) {
    return value === realGlobal || this.#scopes.has(value) ? this.global : value;
  }

  indirectEval(value) {
    return value === realEval ? this.#eval : value;
  }

  probe() {
    this.#probing = true;
  }

  probed(value) {
    this.#probing = false;
    return value;
  }
}

function functionSource(parts) {
  return `(function anonymous(${parts.slice(0, -1).join()}\n) {\n${parts.at(-1) ?? ''}\n})`;
}

return Context;
