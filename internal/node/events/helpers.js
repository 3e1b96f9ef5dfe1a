// The module-level functions of node:events, which take emitters and event targets alike.
const EventEmitter = require('events');
const targets = native;

function notAnEmitter(name, value) {
  return errors.invalidArgType(name, value, 'EventEmitter', 'EventTarget');
}

// Collects listeners so that they can be removed together.
class Subscription {
  #removers = [];

  listen(source, name, listener) {
    if (typeof source?.on === 'function') {
      source.on(name, listener);
      this.#removers.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener);
      this.#removers.push(() => source.removeEventListener(name, listener));
    } else {
      throw errors.invalidArgType('emitter', source, 'EventEmitter');
    }
  }

  listenForFailure(source, name, signal, fail) {
    if (name !== 'error' && typeof source.on === 'function') this.listen(source, 'error', fail);
    if (signal) this.#removers.push(targets().onAbort(signal, () => fail(errors.abortError(signal.reason))));
  }

  end() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

function signalOf(options) {
  const { signal } = errors.checkObject(options, 'options');
  errors.checkSignal(signal, 'options.signal');
  if (signal?.aborted) throw errors.abortError(signal.reason);
  return signal;
}

async function once(emitter, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const subscription = new Subscription();
    const settle = (how, value) => {
      subscription.end();
      how(value);
    };
    subscription.listen(emitter, name, (...args) => settle(resolve, args));
    subscription.listenForFailure(emitter, name, signal, (error) => settle(reject, error));
  });
}

function on(emitter, name, options = {}) {
  const signal = signalOf(options);
  const high = errors.checkInt(options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER, 'options.highWaterMark', 1);
  const low = errors.checkInt(options.lowWaterMark ?? options.lowWatermark ?? 1, 'options.lowWaterMark', 1);
  const subscription = new Subscription();
  const values = [];
  const readers = [];
  let paused = false;
  let closed = false;
  let failure;

  function close() {
    subscription.end();
    closed = true;
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    close();
  }

  subscription.listen(emitter, name, (...value) => {
    if (readers.length > 0) {
      readers.shift().resolve({ value, done: false });
    } else if (values.push(value) > high && !paused) {
      paused = true;
      emitter.pause();
    }
  });
  subscription.listenForFailure(emitter, name, signal, fail);
  for (const closing of options.close ?? []) subscription.listen(emitter, closing, close);

  return {
    next() {
      if (values.length > 0) {
        const value = values.shift();
        if (paused && values.length < low) {
          paused = false;
          emitter.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      return closed ? close() : new Promise((resolve, reject) => { readers.push({ resolve, reject }); });
    },
    return: close,
    throw(error) {
      if (!(error instanceof Error)) throw errors.invalidArgType('EventEmitter.AsyncIterator', error, 'Error');
      fail(error);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function addAbortListener(signal, listener) {
  errors.checkSignal(signal === undefined ? null : signal, 'signal');
  errors.checkFunc(listener, 'listener');
  return { __proto__: null, [Symbol.dispose]: targets().onAbort(signal, listener) };
}

function getEventListeners(source, name) {
  if (typeof source?.listeners === 'function') return source.listeners(name);
  if (!targets().isEventTarget(source)) throw notAnEmitter('emitter', source);
  return targets().listenersOf(source, name).map((listener) => listener.callback);
}

function listenerCount(source, name) {
  if (typeof source.listenerCount === 'function') return source.listenerCount(name);
  if (targets().isEventTarget(source)) return targets().listenersOf(source, name).length;
  return EventEmitter.prototype.listenerCount.call(source, name);
}

function getMaxListeners(source) {
  if (targets().isEventTarget(source)) return targets().targetState(source).maxListeners ?? EventEmitter.defaultMaxListeners;
  if (typeof source?.getMaxListeners !== 'function') throw notAnEmitter('emitter', source);
  return source.getMaxListeners();
}

function setMaxListeners(limit = EventEmitter.defaultMaxListeners, ...sources) {
  if (!(errors.checkNumber(limit, 'setMaxListeners') >= 0)) throw errors.outOfRange('setMaxListeners', '>= 0', limit);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (targets().isEventTarget(source)) Object.assign(targets().targetState(source), { maxListeners: limit, warned: false });
    else if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else throw notAnEmitter('eventTargets', source);
  }
}

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(options = undefined) {
    const settings = typeof options === 'string' ? { name: options } : options;
    if (new.target === EventEmitterAsyncResource) errors.checkString(settings?.name, 'options.name');
    super(settings);
    this.#resource = new (require('async_hooks').AsyncResource)(settings?.name || new.target.name, settings);
    this.#resource.eventEmitter = this;
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() { this.#resource.emitDestroy(); }
  get asyncId() { return this.#resource.asyncId(); }
  get triggerAsyncId() { return this.#resource.triggerAsyncId(); }
  get asyncResource() { return this.#resource; }
}

return { once, on, addAbortListener, getEventListeners, listenerCount, getMaxListeners, setMaxListeners, EventEmitterAsyncResource };
