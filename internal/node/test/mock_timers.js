// The MockTimers class: timers and a Date that move only when a test says so.

const timers = require('timers');
const promises = require('timers/promises');

const supported = ['setTimeout', 'setInterval', 'setImmediate', 'Date'];
const RealDate = Date;

class Timeout {
  #referenced = true;

  constructor(clock, callback, delay, args, repeats) {
    Object.assign(this, { clock, callback, delay, args, repeats }).refresh();
  }

  hasRef() { return this.#referenced; }
  ref() { this.#referenced = true; return this; }
  unref() { this.#referenced = false; return this; }
  close() { this.clock.pending.delete(this); return this; }
  [Symbol.dispose]() { this.close(); }

  refresh() {
    this.due = this.clock.now + this.delay;
    this.close().clock.pending.add(this);
    return this;
  }
}

function dateOn(clock) {
  return new Proxy(RealDate, {
    apply: () => String(new RealDate(clock.now)),
    construct: (_, args, newTarget) => Reflect.construct(RealDate, args.length > 0 ? args : [clock.now], newTarget),
  });
}

function sleep(clock, delay, value, { signal } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw errors.abortError(signal.reason);
    new Timeout(clock, resolve, delay, [value]);
    signal?.addEventListener('abort', () => reject(errors.abortError(signal.reason)), { once: true });
  });
}

function every(clock, delay, value, options) {
  let due = clock.now;
  return {
    [Symbol.asyncIterator]() { return this; },
    async return() { return { value: undefined, done: true }; },
    async next() {
      due += delay;
      if (due > clock.now) await sleep(clock, due - clock.now, value, options);
      return { value, done: false };
    },
  };
}

const delayOf = (delay) => Math.max(Number(delay) || 0, 0);
// An immediate is a timer that is already overdue.
const immediately = -1;

return class MockTimers {
  #clock;
  #undo = [];

  #replace(object, name, value) {
    const original = object[name];
    this.#undo.push(() => { object[name] = original; });
    object[name] = value;
  }

  #replacePair(name, set) {
    const clearName = name.replace('set', 'clear');
    const realClear = timers[clearName];
    const clear = (timer) => void (timer instanceof Timeout ? timer.close() : realClear(timer));
    for (const holder of [globalThis, timers]) {
      this.#replace(holder, name, set);
      this.#replace(holder, clearName, clear);
    }
  }

  get #enabledClock() {
    if (this.#clock) return this.#clock;
    throw errors.error('ERR_INVALID_STATE', 'Invalid state: You should enable MockTimers first by calling the .enable function');
  }

  enable({ apis = supported, now = 0 } = {}) {
    if (this.#clock) throw errors.error('ERR_INVALID_STATE', 'Invalid state: MockTimers is already enabled!');
    for (const api of errors.checkArray(apis, 'options.apis')) errors.checkOneOf(api, 'options.apis', supported);
    const clock = { now: errors.checkInt(now instanceof RealDate ? now.getTime() : now, 'now', 0), pending: new Set() };
    this.#clock = clock;

    if (apis.includes('setTimeout')) {
      this.#replacePair('setTimeout', (callback, delay, ...args) => new Timeout(clock, callback, delayOf(delay), args));
      this.#replace(promises, 'setTimeout', (delay, ...rest) => sleep(clock, delayOf(delay), ...rest));
    }
    if (apis.includes('setInterval')) {
      this.#replacePair('setInterval', (callback, delay, ...args) => new Timeout(clock, callback, delayOf(delay) || 1, args, true));
      this.#replace(promises, 'setInterval', (delay, ...rest) => every(clock, delayOf(delay) || 1, ...rest));
    }
    if (apis.includes('setImmediate')) {
      this.#replacePair('setImmediate', (callback, ...args) => new Timeout(clock, callback, immediately, args));
      this.#replace(promises, 'setImmediate', (...args) => sleep(clock, immediately, ...args));
    }
    if (apis.includes('Date')) {
      this.#replace(RealDate, 'now', () => clock.now);
      this.#replace(globalThis, 'Date', dateOn(clock));
    }
  }

  tick(milliseconds = 1) {
    const clock = this.#enabledClock;
    if (!(errors.checkNumber(milliseconds, 'time') >= 0)) throw errors.invalidArgValue('time', milliseconds, 'must not be negative');
    clock.now += milliseconds;
    for (;;) {
      let next;
      for (const timer of clock.pending) if (timer.due <= clock.now && !(next?.due <= timer.due)) next = timer;
      if (!next) return;
      if (next.repeats) next.due += next.delay;
      else next.close();
      next.callback(...next.args);
    }
  }

  runAll() {
    const { pending, now } = this.#enabledClock;
    this.tick([...pending].reduce((last, { due }) => Math.max(last, due), now) - now);
  }

  setTime(time) {
    this.#enabledClock.now = errors.checkInt(time, 'time', 0);
  }

  reset() {
    while (this.#undo.length > 0) this.#undo.pop()();
    this.#clock = undefined;
  }

  [Symbol.dispose]() { this.reset(); }
};
