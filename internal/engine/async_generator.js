/* global support, later */
// Async generators, on top of goja's plain ones, with the ticks that the
// specification prescribes. The transform package rewrites `await x` as
// `yield support.await(x)` and marks each function.

const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = Object;
const uncurry = (method) => Function.prototype.call.bind(method);
const sourceOf = uncurry(Function.prototype.toString);
const NativePromise = (async () => {})().constructor;
const promiseResolve = NativePromise.resolve.bind(NativePromise);
const then = uncurry(NativePromise.prototype.then);

const GeneratorFunctionPrototype = getPrototypeOf(function* () {});
const resume = {
  next: uncurry(GeneratorFunctionPrototype.prototype.next),
  return: uncurry(GeneratorFunctionPrototype.prototype.return),
  throw: uncurry(GeneratorFunctionPrototype.prototype.throw),
};

// What the yield in progress means. Whoever sets it yields at once, and the
// driver reads and resets it before any other code can run.
const YIELD = 0;
const AWAIT = 1;
const FORWARD = 2; // yield for a yield*, which handles the next request itself
const RETURN = 3;
let meaning = YIELD;

function signal(kind, value) {
  meaning = kind;
  return value;
}

function takeMeaning() {
  const kind = meaning;
  meaning = YIELD;
  return kind;
}

support.await = (value) => {
  meaning = AWAIT;
  return value;
};

function settle(value, onValue, onError) {
  try {
    if (typeof value?.then === 'function') then(promiseResolve(value), onValue, onError);
    else later(onValue, value);
  } catch (error) {
    onError(error);
  }
}

class Driver {
  requests = [];
  started = false;
  finished = false;
  forwarding = false;

  onValue = (value) => this.run('next', value);
  onError = (error) => this.run('throw', error);
  onYield = (value) => this.complete(value, false);
  onReturn = (value) => this.run('return', value);

  constructor(generator) {
    this.generator = generator;
  }

  enqueue(request) {
    if (this.requests.push(request) === 1) this.serve();
  }

  // Starts on the oldest request, which stays in the queue until it is answered.
  serve() {
    const request = this.requests[0];
    const { kind, value } = request;
    if (!this.started && kind !== 'next') this.finished = true;
    this.started = true;

    if (this.finished) {
      if (kind === 'next') this.complete(undefined, true);
      else if (kind === 'throw') this.fail(value);
      else settle(value, (result) => this.complete(result, true), (error) => this.fail(error));
    } else if (this.forwarding) {
      this.forwarding = false;
      this.run('next', request);
    } else if (kind === 'return') {
      settle(value, this.onReturn, this.onError);
    } else {
      this.run(kind, value);
    }
  }

  run(kind, argument) {
    let result;
    try {
      result = resume[kind](this.generator, argument);
    } catch (error) {
      this.finished = true;
      this.fail(error);
      return;
    }

    const { value, done } = result;
    if (done) {
      this.finished = true;
      this.complete(value, true);
      return;
    }
    switch (takeMeaning()) {
      case AWAIT:
        settle(value, this.onValue, this.onError);
        break;
      case YIELD:
        settle(value, this.onYield, this.onError);
        break;
      case FORWARD:
        this.forwarding = true;
        this.complete(value, false);
        break;
      case RETURN:
        this.run('return', value);
    }
  }

  complete(value, done) {
    this.requests[0].resolve({ value, done });
    this.advance();
  }

  fail(error) {
    this.requests[0].reject(error);
    this.advance();
  }

  advance() {
    this.requests.shift();
    if (this.requests.length > 0) this.serve();
  }
}

const drivers = new WeakMap();

function request(generator, kind, value) {
  return new NativePromise((resolve, reject) => {
    let driver = drivers.get(generator);
    if (driver === undefined) {
      if (!Object.prototype.isPrototypeOf.call(AsyncGeneratorPrototype, generator)) {
        throw new TypeError(`${kind} method called on incompatible receiver`);
      }
      driver = new Driver(generator);
      drivers.set(generator, driver);
    }
    driver.enqueue({ kind, value, resolve, reject });
  });
}

function builtIn(object, constants = {}) {
  for (const key of Reflect.ownKeys(object)) defineProperty(object, key, { enumerable: false });
  for (const key of Reflect.ownKeys(constants)) defineProperty(object, key, { value: constants[key], configurable: true });
  return object;
}

const AsyncIteratorPrototype = builtIn({
  [Symbol.asyncIterator]() {
    return this;
  },
  async [Symbol.asyncDispose]() {
    await this.return?.();
  },
});

function AsyncGeneratorFunction(...parts) {
  const body = parts.pop() ?? '';
  return Function(`return async function* anonymous(${parts.join()}\n) {\n${body}\n}`)();
}

const AsyncGeneratorFunctionPrototype = { __proto__: Function.prototype };
const AsyncGeneratorPrototype = builtIn({
  __proto__: AsyncIteratorPrototype,
  next(value) {
    return request(this, 'next', value);
  },
  return(value) {
    return request(this, 'return', value);
  },
  throw(error) {
    return request(this, 'throw', error);
  },
}, { constructor: AsyncGeneratorFunctionPrototype, [Symbol.toStringTag]: 'AsyncGenerator' });

builtIn(AsyncGeneratorFunctionPrototype, {
  prototype: AsyncGeneratorPrototype,
  constructor: AsyncGeneratorFunction,
  [Symbol.toStringTag]: 'AsyncGeneratorFunction',
});
AsyncGeneratorFunction.prototype = AsyncGeneratorFunctionPrototype;

support.mark = (fn, name) => {
  setPrototypeOf(fn, AsyncGeneratorFunctionPrototype);
  setPrototypeOf(fn.prototype, AsyncGeneratorPrototype);
  if (name !== undefined) defineProperty(fn, 'name', { value: name });
  return fn;
};

// Keys may be computed, so the methods are told apart by their text.
support.markMethods = (object) => {
  for (const key of Reflect.ownKeys(object)) {
    const { value } = getOwnPropertyDescriptor(object, key);
    const isGenerator = typeof value === 'function' && getPrototypeOf(value) === GeneratorFunctionPrototype;
    if (isGenerator && sourceOf(value).startsWith('async')) support.mark(value);
  }
  return object;
};

function checkResult(result) {
  if (Object(result) !== result) throw new TypeError(`Iterator result ${String(result)} is not an object`);
  return result;
}

// Presents a synchronous iterator as an asynchronous one.
function adaptIterator(iterator) {
  const next = iterator.next;
  const forward = (step, closeOnRejection) => new NativePromise((resolve, reject) => {
    const { done, value } = checkResult(step());
    settle(value, (result) => resolve({ value: result, done: Boolean(done) }), (error) => {
      try {
        if (closeOnRejection && !done) iterator.return?.();
      } catch {
        // The rejection came first, so it is the one to report.
      }
      reject(error);
    });
  });

  return {
    next: (...args) => forward(() => next.apply(iterator, args), true),
    return: (...args) => (iterator.return == null
      ? promiseResolve({ value: args[0], done: true })
      : forward(() => iterator.return(...args), false)),
    throw: (error) => forward(() => {
      if (iterator.throw != null) return iterator.throw(error);
      iterator.return?.();
      throw new TypeError('The iterator does not provide a \'throw\' method');
    }, true),
  };
}

// The state of one `for await` loop or yield*.
class Iteration {
  open = false;
  value;

  constructor(iterable) {
    const method = iterable[Symbol.asyncIterator];
    if (method == null && iterable[Symbol.iterator] == null) {
      throw new TypeError(`${typeof iterable} is not async iterable`);
    }
    this.iterator = method == null ? adaptIterator(iterable[Symbol.iterator]()) : method.call(iterable);
    this.nextMethod = this.iterator.next;
  }

  next() {
    this.open = false;
    return this.nextMethod.call(this.iterator);
  }

  step(result) {
    if (checkResult(result).done) return false;
    this.value = result.value;
    this.open = true;
    return true;
  }

  * close() {
    if (!this.open) return;
    this.open = false;
    const method = this.iterator.return;
    if (method != null) checkResult(yield signal(AWAIT, method.call(this.iterator)));
  }

  * abort(error) {
    try {
      yield* this.close();
    } catch {
      // The loop's own error wins over one from closing.
    }
    throw error;
  }
}

support.iterate = (iterable) => new Iteration(iterable);

support.delegate = function* (iterable) {
  const iteration = new Iteration(iterable);
  const { iterator } = iteration;
  let kind = 'next';
  let value;

  for (;;) {
    const method = kind === 'next' ? iteration.nextMethod : iterator[kind];
    if (method == null && kind === 'return') yield signal(RETURN, yield signal(AWAIT, value));
    if (method == null && kind === 'throw') {
      iteration.open = true;
      yield* iteration.close();
      throw new TypeError('The iterator does not provide a \'throw\' method');
    }

    const result = checkResult(yield signal(AWAIT, method.call(iterator, value)));
    if (result.done && kind === 'return') yield signal(RETURN, result.value);
    if (result.done) return result.value;

    ({ kind, value } = yield signal(FORWARD, result.value));
    if (kind === 'return') {
      try {
        value = yield signal(AWAIT, value);
      } catch (error) {
        kind = 'throw';
        value = error;
      }
    }
  }
};

support.drive = async (generator) => {
  let result = resume.next(generator);
  while (!result.done) {
    takeMeaning();
    let kind = 'next';
    let value;
    try {
      value = await result.value;
    } catch (error) {
      kind = 'throw';
      value = error;
    }
    result = resume[kind](generator, value);
  }
};
