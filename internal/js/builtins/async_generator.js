/* global support, native */
// The prototypes of async generators, and their yield* and for await. async_generator.go drives them.
// Nothing here iterates over an array, since a script may have replaced the iterator.

const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, setPrototypeOf } = Object;
const uncurry = (method) => Function.prototype.call.bind(method);
const sourceOf = uncurry(Function.prototype.toString);
const NativePromise = (async () => {})().constructor;
const promiseResolve = NativePromise.resolve.bind(NativePromise);
const then = uncurry(NativePromise.prototype.then);

const GeneratorFunctionPrototype = getPrototypeOf(function* () {});
const resume = {
  next: uncurry(GeneratorFunctionPrototype.prototype.next),
  throw: uncurry(GeneratorFunctionPrototype.prototype.throw),
};

// What a yield can be said to mean, as in yieldMeaning.
const YIELD = 0;
const AWAIT = 1;
const FORWARD = 2;
const RETURN = 3;
const { signal } = native;

support.await = native.await;

function builtIn(object, constants = {}) {
  Reflect.ownKeys(object).forEach((key) => defineProperty(object, key, { enumerable: false }));
  Reflect.ownKeys(constants).forEach((key) => defineProperty(object, key, { value: constants[key], configurable: true }));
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
const AsyncGeneratorPrototype = builtIn({ __proto__: AsyncIteratorPrototype }, {
  constructor: AsyncGeneratorFunctionPrototype,
  [Symbol.toStringTag]: 'AsyncGenerator',
});
native.addMethods(AsyncGeneratorPrototype);

builtIn(AsyncGeneratorFunctionPrototype, {
  prototype: AsyncGeneratorPrototype,
  constructor: AsyncGeneratorFunction,
  [Symbol.toStringTag]: 'AsyncGeneratorFunction',
});
defineProperty(AsyncGeneratorFunction, 'prototype', { value: AsyncGeneratorFunctionPrototype, writable: false });
setPrototypeOf(AsyncGeneratorFunction, Function);

support.mark = (fn, name) => {
  setPrototypeOf(fn, AsyncGeneratorFunctionPrototype);
  setPrototypeOf(fn.prototype, AsyncGeneratorPrototype);
  if (name !== undefined) defineProperty(fn, 'name', { value: name });
  return fn;
};

// Keys may be computed, so the methods are told apart by their text.
support.markMethods = (object) => {
  Reflect.ownKeys(object).forEach((key) => {
    const { value } = getOwnPropertyDescriptor(object, key);
    const isGenerator = typeof value === 'function' && getPrototypeOf(value) === GeneratorFunctionPrototype;
    if (isGenerator && sourceOf(value).startsWith('async')) support.mark(value);
  });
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
    const fail = (error) => {
      try {
        if (closeOnRejection && !done) iterator.return?.();
      } catch {
        // The rejection came first, so it is the one to report.
      }
      reject(error);
    };
    try {
      then(promiseResolve(value), (result) => resolve({ value: result, done: Boolean(done) }), fail);
    } catch (error) {
      fail(error);
    }
  });

  return {
    next: (...args) => forward(() => next.apply(iterator, args), true),
    return: (...args) => {
      const method = iterator.return;
      if (method == null) return promiseResolve({ value: args[0], done: true });
      return forward(() => method.apply(iterator, args), false);
    },
    throw: (error) => forward(() => {
      const method = iterator.throw;
      if (method != null) return method.call(iterator, error);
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
    const syncMethod = method == null ? iterable[Symbol.iterator] : undefined;
    if (method == null && syncMethod == null) {
      throw new TypeError(`${typeof iterable} is not async iterable`);
    }
    this.iterator = method == null ? adaptIterator(syncMethod.call(iterable)) : method.call(iterable);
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
    const { done } = result;
    if (done && kind === 'return') yield signal(RETURN, result.value);
    if (done) return result.value;

    ({ 0: kind, 1: value } = yield signal(FORWARD, result.value));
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
    signal(YIELD);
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
