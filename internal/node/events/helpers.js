// The colder module-level functions of node:events, which take emitters and event targets alike.
const EventEmitter = require('events');
const targets = native;

function notAnEmitter(name, value) {
  return errors.invalidArgType(name, value, 'EventEmitter', 'EventTarget');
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

return { addAbortListener, getEventListeners, listenerCount, getMaxListeners, setMaxListeners, EventEmitterAsyncResource };
