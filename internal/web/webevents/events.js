const { Event, defineInterface } = require('#event-target');

function checkType(name, count) {
  if (count === 0) throw new TypeError(`${name} constructor: 1 argument required, but 0 found.`);
}

function checkPort(port, name) {
  if (port?.[Symbol.toStringTag] === 'MessagePort' || port?.constructor?.name === 'MessagePort') return port;
  const shown = require('util').inspect(port);
  throw new TypeError(`MessageEvent constructor: Expected ${name} ("${shown}") to be an instance of MessagePort.`);
}

function checkPorts(ports) {
  if (typeof ports?.[Symbol.iterator] !== 'function' || typeof ports !== 'object') {
    throw new TypeError(`MessageEvent constructor: eventInitDict.ports (${require('util').inspect(ports)}) is not iterable.`);
  }
  return Array.from(ports, (port, index) => checkPort(port, `eventInitDict.ports[${index}]`));
}

class MessageEvent extends Event {
  #fields;

  constructor(type, init = undefined) {
    checkType('MessageEvent', arguments.length);
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports } = init ?? {};
    this.#fields = {
      data,
      origin: `${origin}`,
      lastEventId: `${lastEventId}`,
      source: source === null ? null : checkPort(source, 'eventInitDict.source'),
      ports: ports === undefined ? [] : checkPorts(ports),
    };
  }

  get data() { return this.#fields.data; }
  get origin() { return this.#fields.origin; }
  get lastEventId() { return this.#fields.lastEventId; }
  get source() { return this.#fields.source; }
  get ports() { return Object.freeze(this.#fields.ports); }

  initMessageEvent(type, bubbles = false, cancelable = false, data = null, origin = '', lastEventId = '', source = null, ports = []) {
    this.initEvent(type, bubbles, cancelable);
    this.#fields = new MessageEvent(type, { data, origin, lastEventId, source, ports }).#fields;
  }
}

class CloseEvent extends Event {
  #fields;

  constructor(type, init = undefined) {
    checkType('CloseEvent', arguments.length);
    super(type, init);
    const { wasClean, code, reason = '' } = init ?? {};
    this.#fields = { wasClean: Boolean(wasClean), code: code & 0xffff, reason: `${reason}` };
  }

  get wasClean() { return this.#fields.wasClean; }
  get code() { return this.#fields.code; }
  get reason() { return this.#fields.reason; }
}

class ErrorEvent extends Event {
  #fields;

  constructor(type, init = undefined) {
    checkType('ErrorEvent', arguments.length);
    super(type, init);
    const { message = '', filename = '', lineno, colno, error } = init ?? {};
    this.#fields = { message: `${message}`, filename: `${filename}`, lineno: lineno >>> 0, colno: colno >>> 0, error };
  }

  get message() { return this.#fields.message; }
  get filename() { return this.#fields.filename; }
  get lineno() { return this.#fields.lineno; }
  get colno() { return this.#fields.colno; }
  get error() { return this.#fields.error; }
}

[MessageEvent, CloseEvent, ErrorEvent].forEach(defineInterface);

return { MessageEvent, CloseEvent, ErrorEvent };
