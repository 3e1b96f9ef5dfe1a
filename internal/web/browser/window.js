// The global object as an event target, and the events that report errors to it.
const { Event, EventTarget, defineHandler, defineInterface, dispatchTrusted, reportFailuresTo } = require('#event-target');
const { ErrorEvent } = require('#web-events');

class PromiseRejectionEvent extends Event {
  #promise;
  #reason;

  constructor(type, init) {
    super(type, init);
    this.#promise = init.promise;
    this.#reason = init.reason;
  }

  get promise() { return this.#promise; }
  get reason() { return this.#reason; }
}

class Window extends EventTarget {}

function describe(error) {
  try {
    return `Uncaught ${String(error)}`;
  } catch {
    return 'Uncaught exception';
  }
}

let reporting = false;

// The listeners are followed by checkpoints only if no script is running below them.
function report(error, afterListener) {
  let unhandled = true;
  if (!reporting) {
    const [filename, lineno, colno] = native.throwSite(error);
    const event = new ErrorEvent('error', { message: describe(error), filename, lineno, colno, error, cancelable: true });
    reporting = true;
    unhandled = dispatchTrusted(globalThis, event, undefined, afterListener);
    reporting = false;
  }
  if (unhandled) console.error('Uncaught', error);
}

function uncaught(error) {
  // A program that could not be found has not run at all.
  if (error?.code === 'MODULE_NOT_FOUND' && error.requireStack?.length === 0) process.exitCode = 1;
  report(error);
}

const rejections = new WeakMap();

function announce(type, promise, reason) {
  const event = new PromiseRejectionEvent(type, { promise, reason, cancelable: type === 'unhandledrejection' });
  return dispatchTrusted(globalThis, event, undefined, native.checkpoint);
}

function rejected(promise, reason) {
  const rejection = { reason, announced: false };
  rejection.task = native.queueTask('rejection', () => {
    if (announce('unhandledrejection', promise, reason)) console.error('Uncaught (in promise)', reason);
    // A handler that a listener adds is in time, and is reported before this runs.
    native.queueTask('rejection', () => { rejection.announced = true; }, 0);
  });
  rejections.set(promise, rejection);
}

function handled(promise) {
  const rejection = rejections.get(promise);
  rejections.delete(promise);
  if (rejection?.announced) native.queueTask('rejection', () => announce('rejectionhandled', promise, rejection.reason));
  else native.cancelTask(rejection?.task);
}

// Unlike other handlers, onerror takes the fields of its event, and returns true to cancel it.
function defineErrorHandler() {
  let handler = null;
  const listener = (event) => {
    if (handler.call(globalThis, event.message, event.filename, event.lineno, event.colno, event.error) === true) event.preventDefault();
  };
  Object.defineProperty(globalThis, 'onerror', {
    configurable: true,
    get: () => handler,
    set(value) {
      handler = typeof value === 'function' ? value : null;
      globalThis[handler ? 'addEventListener' : 'removeEventListener']('error', listener);
    },
  });
}

[PromiseRejectionEvent, Window].forEach(defineInterface);
Object.setPrototypeOf(globalThis, new Window());
const globals = { window: globalThis, self: globalThis, ErrorEvent, PromiseRejectionEvent, reportError: (error) => report(error) };
for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent']) {
  globals[name] = EventTarget.prototype[name].bind(globalThis);
}
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}
defineErrorHandler();
defineHandler(globalThis, 'unhandledrejection');
defineHandler(globalThis, 'rejectionhandled');
reportFailuresTo(report);

return { uncaught, rejected, handled };
