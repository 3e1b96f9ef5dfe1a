// MessageChannel within one realm. Each message is a task, and a port keeps nothing alive.
const { EventTarget, defineHandler, defineInterface, dispatchTrusted } = require('#event-target');
const { MessageEvent } = require('#web-events');

const INTERNAL = Symbol('internal');

let entangle;

class MessagePort extends EventTarget {
  #other = null;
  #closed = false;
  // The messages that wait for start(), or null after it.
  #early = [];

  constructor(key = undefined) {
    if (key !== INTERNAL) throw new TypeError('Illegal constructor');
    super();
  }

  static {
    entangle = (first, second) => {
      first.#other = second;
      second.#other = first;
    };
  }

  postMessage(message, options = undefined) {
    const transfer = Array.from((Array.isArray(options) ? options : options?.transfer) ?? []);
    const ports = transfer.filter((item) => item instanceof MessagePort);
    const data = structuredClone(message, { transfer: transfer.filter((item) => !ports.includes(item)) });
    if (!this.#closed) this.#other.#receive({ data, ports });
  }

  #receive(init) {
    if (this.#early) {
      this.#early.push(init);
      return;
    }
    native.queueTask('message', () => {
      if (!this.#closed) dispatchTrusted(this, new MessageEvent('message', init), undefined, native.checkpoint);
    });
  }

  start() {
    const early = this.#early ?? [];
    this.#early = null;
    for (const init of early) this.#receive(init);
  }

  close() {
    this.#closed = true;
  }
}

class MessageChannel {
  #ports = [new MessagePort(INTERNAL), new MessagePort(INTERNAL)];

  constructor() {
    entangle(...this.#ports);
  }

  get port1() { return this.#ports[0]; }
  get port2() { return this.#ports[1]; }
}

defineHandler(MessagePort.prototype, 'message');
const { get, set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
Object.defineProperty(MessagePort.prototype, 'onmessage', {
  get,
  set(handler) {
    set.call(this, handler);
    this.start();
  },
});
[MessagePort, MessageChannel].forEach(defineInterface);

return { MessageChannel, MessagePort };
