// The parts of the WebAssembly namespace that are promises and plain classes.
const { namespace, compile, validate, parameterCount } = native;
const { Module, Instance, Tag } = namespace;

function defineHidden(object, key, value, writable = true) {
  Object.defineProperty(object, key, { value, writable, configurable: true });
}

function errorClass(name) {
  function constructor(message, ...rest) {
    return Reflect.construct(Error, [message, ...rest], new.target ?? constructor);
  }
  defineHidden(constructor, 'name', name, false);
  Object.setPrototypeOf(constructor, Error);
  Object.setPrototypeOf(constructor.prototype, Error.prototype);
  defineHidden(constructor.prototype, 'name', name);
  defineHidden(constructor.prototype, 'message', '');
  return constructor;
}

// The engine does not tell which exception has left a module, so that one has a tag of its own.
const unknownTag = () => new Tag({ parameters: [] });

class Exception {
  #tag;
  #payload;

  constructor(tag, payload, options = undefined) {
    if (!(tag instanceof Tag)) throw new TypeError('WebAssembly.Exception(): First argument must be a WebAssembly tag');
    this.#tag = tag;
    this.#payload = Array.from(payload);
    if (this.#payload.length !== parameterCount(tag)) {
      throw new TypeError("WebAssembly.Exception(): Number of exception values arguments doesn't match signature in tag");
    }
    if (options?.traceStack) Error.captureStackTrace(this, Exception);
  }

  is(tag) {
    return tag === this.#tag;
  }

  getArg(tag, index) {
    if (tag !== this.#tag) throw new TypeError('WebAssembly.Exception.getArg(): First argument does not match exception tag');
    if (!(index in this.#payload)) throw new RangeError('WebAssembly.Exception.getArg(): invalid index argument');
    return this.#payload[index];
  }
}
defineHidden(Exception.prototype, Symbol.toStringTag, 'WebAssembly.Exception', false);

async function bytesOf(source) {
  const response = await source;
  if (!(response instanceof Response)) {
    throw errors.invalidArgType('source', response, 'Response', 'Promise resolving to Response');
  }
  const refuse = (problem) => errors.typeError('ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${problem}`);
  const type = response.headers.get('content-type');
  if (type !== 'application/wasm') throw refuse(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw refuse(`has status code ${response.status}`);
  if (response.bodyUsed) throw refuse('body has already been used');
  return response.arrayBuffer();
}

async function instantiate(bytes, imports, caller) {
  const module = await compile(bytes, caller);
  return { module, instance: new Instance(module, imports) };
}

Object.assign(namespace, {
  compile: (bytes) => compile(bytes, 'WebAssembly.compile()'),
  validate,
  async instantiate(source, imports = undefined) {
    if (source instanceof Module) return new Instance(source, imports);
    return instantiate(source, imports, 'WebAssembly.instantiate()');
  },
  async compileStreaming(source) {
    return compile(await bytesOf(source), 'WebAssembly.compileStreaming()');
  },
  async instantiateStreaming(source, imports = undefined) {
    return instantiate(await bytesOf(source), imports, 'WebAssembly.instantiateStreaming()');
  },
});

const classes = {
  Exception,
  CompileError: errorClass('CompileError'),
  LinkError: errorClass('LinkError'),
  RuntimeError: errorClass('RuntimeError'),
};
for (const [name, value] of Object.entries(classes)) defineHidden(namespace, name, value);
defineHidden(namespace, Symbol.toStringTag, 'WebAssembly', false);

return { ...classes, uncaught: () => new Exception(unknownTag(), []) };
