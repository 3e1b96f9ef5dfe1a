// Event, CustomEvent and EventTarget. There is no tree of targets, so an event only ever has one.
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

function invalidThis(type) {
  return errors.typeError('ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);
}

// Gives a class the enumerable members and the tag of a Web IDL interface.
function defineInterface(constructor) {
  for (const name of Object.getOwnPropertyNames(constructor.prototype)) {
    if (name !== 'constructor') Object.defineProperty(constructor.prototype, name, { enumerable: true });
  }
  Object.defineProperty(constructor.prototype, Symbol.toStringTag, { value: constructor.name, configurable: true });
}

function describe(object, fields, depth, options, inspect) {
  const { name } = object.constructor;
  if (depth < 0) return name;
  return `${name} ${inspect(fields, { ...options, depth: options.depth === null ? null : options.depth - 1 })}`;
}

let eventState;

class Event {
  #state;

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors.missingArgs('type');
    if (options !== undefined && options !== null && typeof options !== 'function') errors.checkObject(options, 'options');
    this.#state = {
      type: `${type}`,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
      timeStamp: performance.now(),
      target: null,
    };
  }

  static {
    eventState = (event, fail = () => invalidThis('Event')) => {
      if (Object(event) === event && #state in event) return event.#state;
      throw fail();
    };
  }

  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw errors.missingArgs('type');
    const state = eventState(this);
    if (!state.dispatching) Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
  }

  stopImmediatePropagation() {
    Object.assign(eventState(this), { stopped: true, stoppedAtOnce: true });
  }

  stopPropagation() {
    eventState(this).stopped = true;
  }

  preventDefault() {
    const state = eventState(this);
    if (state.cancelable && !state.passive) state.prevented = true;
  }

  composedPath() {
    return eventState(this).dispatching ? [this.target] : [];
  }

  get type() { return eventState(this).type; }
  get target() { return eventState(this).target; }
  get srcElement() { return eventState(this).target; }
  get currentTarget() { return eventState(this).dispatching ? this.target : null; }
  get eventPhase() { return eventState(this).dispatching ? PHASES.AT_TARGET : PHASES.NONE; }
  get bubbles() { return eventState(this).bubbles; }
  get cancelable() { return eventState(this).cancelable; }
  get composed() { return eventState(this).composed; }
  get timeStamp() { return eventState(this).timeStamp; }
  get isTrusted() { return eventState(this).trusted === true; }
  get defaultPrevented() { return eventState(this).prevented === true; }
  get returnValue() { return !eventState(this).prevented; }
  get cancelBubble() { return eventState(this).stopped === true; }

  set cancelBubble(value) {
    eventState(this).stopped ||= Boolean(value);
  }

  [INSPECT](depth, options, inspect) {
    const { type, cancelable, timeStamp } = eventState(this);
    return describe(this, { type, defaultPrevented: this.defaultPrevented, cancelable, timeStamp }, depth, options, inspect);
  }
}

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    if (arguments.length === 0) throw errors.missingArgs('type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    if (!(#detail in Object(this))) throw invalidThis('CustomEvent');
    return this.#detail;
  }
}

function acceptsListener(callback, target, type) {
  if (typeof callback === 'function' || (typeof callback === 'object' && callback !== null)) return true;
  if (callback !== null && callback !== undefined) throw errors.invalidArgType('listener', callback, 'EventListener');
  if (target) warn(`addEventListener called with ${callback} which has no effect.`, 'AddEventListenerArgumentTypeWarning', { target, type });
  return false;
}

function warn(message, name, fields) {
  process.emitWarning(Object.assign(new Error(message), { name }, fields));
}

function listenerOptions(options) {
  if (typeof options === 'boolean') return { capture: options };
  if (options === null) return {};
  if (Object(options) !== options) throw errors.invalidArgType('options', options, 'object');
  const { once, capture, passive, signal } = options;
  return { once: Boolean(once), capture: Boolean(capture), passive: Boolean(passive), signal };
}

// The listeners of a type are a Map, in which a callback may appear once for each phase.
const captureKeys = new WeakMap();

function keyOf(callback, capture) {
  if (!capture) return callback;
  if (!captureKeys.has(callback)) captureKeys.set(callback, {});
  return captureKeys.get(callback);
}

function addListener(target, type, listener) {
  const state = targetState(target);
  state.listeners ??= new Map();
  const list = state.listeners.get(type) ?? new Map();
  listener.key = keyOf(listener.callback, listener.capture);
  if (list.has(listener.key)) return;
  state.listeners.set(type, list.set(listener.key, listener));
  const count = list.size;
  if (listener.signal) listener.release = onAbort(listener.signal, () => removeListener(target, type, listener));

  const limit = state.maxListeners ?? policy.maxListeners ?? require('events').defaultMaxListeners;
  if (limit > 0 && count > limit && !state.warned) {
    state.warned = true;
    warn(`Possible EventTarget memory leak detected. ${count} ${type} listeners added to ${target.constructor.name}. ` +
      `MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`, 'MaxListenersExceededWarning', { target, type, count });
  }
  state.changed?.(type, count);
}

function removeListener(target, type, listener) {
  if (!listener || listener.removed) return;
  const state = targetState(target);
  const list = state.listeners.get(type);
  if (list?.get(listener.key) !== listener) return; // it was a duplicate, and never added
  list.delete(listener.key);
  if (list.size === 0) state.listeners.delete(type);
  listener.removed = true;
  listener.release?.();
  state.changed?.(type, list.size);
}

function rethrowLater(error) {
  process.nextTick(() => { throw error; });
}

// What becomes of a listener's failure, and a limit that overrides the default. The browser's loop changes these.
const policy = { threw: rethrowLater, rejected: rethrowLater, maxListeners: undefined };

// Listeners that were added in the style of an EventEmitter get the plain value, not the event.
function dispatch(target, event, plainValue, afterListener) {
  const state = eventState(event);
  Object.assign(state, { target, dispatching: true });
  for (const listener of listenersOf(target, state.type)) {
    if (listener.removed || (state.stoppedAtOnce && !listener.insistent)) continue;
    if (listener.once) removeListener(target, state.type, listener);
    state.passive = listener.passive;
    try {
      const { callback } = listener;
      const value = listener.plain ? plainValue : event;
      const result = typeof callback === 'function' ? callback.call(target, value) : callback.handleEvent?.(value);
      if (policy.rejected && typeof result?.then === 'function') result.then(undefined, policy.rejected);
    } catch (error) {
      policy.threw(error);
    }
    afterListener?.();
  }
  Object.assign(state, { dispatching: false, passive: false });
  return !state.prevented;
}

function listenersOf(target, type) {
  const list = targetState(target).listeners?.get(type);
  return list ? [...list.values()] : [];
}

// A symbol, unlike a private field, is found through a proxy.
const TARGET = Symbol('target');

function isEventTarget(value) {
  return value?.[TARGET] !== undefined;
}

function targetState(target) {
  if (!isEventTarget(target)) throw invalidThis('EventTarget');
  return target[TARGET];
}

class EventTarget {
  constructor() {
    Object.defineProperty(this, TARGET, { value: {} });
  }

  addEventListener(type, callback, options = null) {
    targetState(this);
    if (arguments.length < 2) throw errors.missingArgs('type', 'listener');
    const listener = { capture: false, ...listenerOptions(options), callback };
    errors.checkSignal(listener.signal, 'options.signal');
    if (acceptsListener(callback, this, type) && !listener.signal?.aborted) addListener(this, `${type}`, listener);
  }

  removeEventListener(type, callback, options = undefined) {
    targetState(this);
    if (arguments.length < 2) throw errors.missingArgs('type', 'listener');
    if (!acceptsListener(callback)) return;
    const capture = options === true || options?.capture === true;
    const found = targetState(this).listeners?.get(`${type}`)?.get(keyOf(callback, capture));
    removeListener(this, `${type}`, found);
  }

  dispatchEvent(event) {
    targetState(this);
    if (arguments.length < 1) throw errors.missingArgs('event');
    if (eventState(event, () => errors.invalidArgType('event', event, 'Event')).dispatching) {
      throw errors.error('ERR_EVENT_RECURSION', `The event "${event.type}" is already being dispatched`);
    }
    return dispatch(this, event);
  }

  [INSPECT](depth, options, inspect) {
    targetState(this);
    return describe(this, {}, depth, options, inspect);
  }
}

// Defines an attribute such as onabort, whose listener keeps its place when the function changes.
function defineHandler(prototype, type) {
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return targetState(this).handlers?.[type]?.handler ?? null;
    },
    set(handler) {
      const handlers = targetState(this).handlers ??= {};
      if (typeof handler !== 'function') {
        removeListener(this, type, handlers[type]);
        handlers[type] = undefined;
      } else if (handlers[type]) {
        handlers[type].handler = handler;
      } else {
        const listener = { handler, capture: false, callback: (event) => listener.handler.call(this, event) };
        handlers[type] = listener;
        addListener(this, type, listener);
      }
    },
  });
}

// Listens for an abort in a way that stopImmediatePropagation cannot block, and returns the way to stop.
function onAbort(signal, callback) {
  if (signal.aborted) {
    queueMicrotask(() => callback());
    return () => {};
  }
  if (!isEventTarget(signal)) {
    signal.addEventListener('abort', callback, { once: true });
    return () => signal.removeEventListener('abort', callback);
  }
  const listener = { callback, capture: false, once: true, insistent: true };
  addListener(signal, 'abort', listener);
  return () => removeListener(signal, 'abort', listener);
}

function dispatchTrusted(target, event, plainValue, afterListener) {
  eventState(event).trusted = true;
  return dispatch(target, event, plainValue, afterListener);
}

[Event, CustomEvent, EventTarget].forEach(defineInterface);
for (const [name, value] of Object.entries(PHASES)) {
  for (const holder of [Event, Event.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
}

return {
  Event, CustomEvent, EventTarget,
  addListener, removeListener, listenersOf, targetState, isEventTarget,
  defineHandler, defineInterface, describe, dispatchTrusted, invalidThis, onAbort, policy,
};
