// What makes ports and broadcast channels event targets. Their messages are handled in Go.
const {
  Event, EventTarget, addPlainListener, countListeners, removeListeners, typesOf, watchListeners,
  defineHandler, deliverPlainly, describe, dispatchTrusted,
} = require('#event-target');

// An EventTarget with the commonest methods of an EventEmitter.
class NodeEventTarget extends EventTarget {
  on(type, listener) { return addPlainListener(this, type, listener, false); }
  addListener(type, listener) { return addPlainListener(this, type, listener, false); }
  once(type, listener) { return addPlainListener(this, type, listener, true); }
  off(type, listener) { return this.removeListener(type, listener); }
  listenerCount(type) { return countListeners(this, `${type}`); }
  eventNames() { return typesOf(this); }
  getMaxListeners() { return require('events').getMaxListeners(this); }
  setMaxListeners(limit) { require('events').setMaxListeners(limit, this); }

  removeListener(type, listener) {
    this.removeEventListener(type, listener);
    return this;
  }

  removeAllListeners(type = undefined) {
    for (const name of type === undefined ? this.eventNames() : [`${type}`]) removeListeners(this, name);
    return this;
  }

  emit(type, value) {
    const heard = this.listenerCount(errors.checkString(type, 'type')) > 0;
    deliver(this, type, value);
    return heard;
  }
}

function createEvent(type, data, ports) {
  if (type === 'message' || type === 'messageerror') return new (require('#web-events').MessageEvent)(type, { data, ports });
  return type === 'close' ? new Event(type) : new CustomEvent(type, { detail: data });
}

function deliver(target, type, data, ports) {
  if (!deliverPlainly(target, type, data)) dispatchTrusted(target, createEvent(type, data, ports), data);
}

// Makes an instance of a native class that is a target. listening hears of the first and last message listener.
function createTarget(constructor, listening) {
  const target = Reflect.construct(EventTarget, [], constructor);
  let heard = false;
  watchListeners(target, (type, count) => {
    if (type === 'message' && heard !== count > 0) listening(heard = count > 0);
  });
  return target;
}

function defineMembers(prototype, fields) {
  defineHandler(prototype, 'message');
  defineHandler(prototype, 'messageerror');
  Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), {
    configurable: true,
    value(depth, options, inspect) {
      return this === prototype ? this : describe(this, fields(this), depth, options, inspect);
    },
  });
}

function MessageChannel() {
  if (!new.target) throw errors.typeError('ERR_CONSTRUCT_CALL_REQUIRED', 'Cannot call constructor without `new`');
  native.entangle(this);
}

class BroadcastChannel extends EventTarget {
  #name;
  #link;

  constructor(name) {
    if (arguments.length === 0) throw errors.missingArgs('name');
    super();
    this.#name = `${name}`;
    this.#link = native.subscribe(this.#name, this);
  }

  static #linkOf(channel) {
    if (#link in Object(channel)) return channel.#link;
    throw errors.typeError('ERR_INVALID_THIS', 'Value of "this" must be of type BroadcastChannel');
  }

  static {
    defineMembers(this.prototype, (channel) => ({ name: channel.name, active: BroadcastChannel.#linkOf(channel).isOpen() }));
  }

  get name() {
    BroadcastChannel.#linkOf(this);
    return this.#name;
  }

  postMessage(message) {
    const link = BroadcastChannel.#linkOf(this);
    if (arguments.length === 0) throw errors.missingArgs('message');
    if (!link.isOpen()) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    link.post(message);
  }

  close() {
    BroadcastChannel.#linkOf(this).close();
  }

  ref() {
    BroadcastChannel.#linkOf(this).setRef(true);
    return this;
  }

  unref() {
    BroadcastChannel.#linkOf(this).setRef(false);
    return this;
  }
}

return { NodeEventTarget, MessageChannel, BroadcastChannel, createTarget, defineMembers, deliver };
