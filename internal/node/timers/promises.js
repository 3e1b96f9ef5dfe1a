const { setTimeout: startTimeout, setImmediate: startImmediate, setInterval: startInterval } = require('timers');

function checkDelay(delay) {
  if (delay !== undefined) errors.checkNumber(delay, 'delay');
}

function readOptions(options) {
  const { signal, ref = true } = errors.checkObject(options, 'options');
  errors.checkSignal(signal, 'options.signal');
  errors.checkBool(ref, 'options.ref');
  if (signal?.aborted) throw errors.abortError(signal.reason);
  return { signal, ref };
}

// Applies the options to a timer, and returns the way to stop watching the signal.
function control(timer, { signal, ref }, aborted) {
  if (!ref) timer.unref();
  return signal && require('events').addAbortListener(signal, () => {
    timer[Symbol.dispose]();
    aborted(errors.abortError(signal.reason));
  });
}

function wait(start, options) {
  let watch;
  const promise = new Promise((resolve, reject) => {
    const settings = options === undefined ? { ref: true } : readOptions(options);
    watch = control(start(resolve), settings, reject);
  });
  return watch ? promise.finally(() => watch[Symbol.dispose]()) : promise;
}

function setTimeout(delay, value, options = undefined) {
  return wait((resolve) => {
    checkDelay(delay);
    return startTimeout(resolve, delay, value);
  }, options);
}

function setImmediate(value, options = undefined) {
  return wait((resolve) => startImmediate(resolve, value), options);
}

function setInterval(delay, value, options = {}) {
  const readers = [];
  let timer;
  let watch;
  let missed = 0;
  let failure;
  let finished = false;

  function finish() {
    finished = true;
    timer?.close();
    watch?.[Symbol.dispose]();
  }

  function serve() {
    while (readers.length > 0 && (finished || missed > 0 || failure)) {
      const reader = readers.shift();
      if (finished) {
        reader.resolve({ value: undefined, done: true });
      } else if (missed > 0) {
        missed--;
        reader.resolve({ value, done: false });
      } else {
        finish();
        reader.reject(failure);
      }
    }
  }

  function start() {
    try {
      checkDelay(delay);
      const settings = readOptions(options);
      timer = startInterval(() => { missed++; serve(); }, delay);
      watch = control(timer, settings, (error) => { failure = error; serve(); });
    } catch (error) {
      failure = error;
    }
  }

  return {
    next() {
      if (!timer && !finished) start();
      return new Promise((resolve, reject) => {
        readers.push({ resolve, reject });
        serve();
      });
    },
    async return(result) {
      finish();
      serve();
      return { value: result, done: true };
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

function checkScheduler(receiver) {
  if (receiver !== scheduler) throw errors.typeError('ERR_INVALID_THIS', 'Value of "this" must be of type Scheduler');
}

class Scheduler {
  constructor() {
    throw errors.typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
  }

  yield() {
    checkScheduler(this);
    return setImmediate();
  }

  wait(delay, options) {
    checkScheduler(this);
    return setTimeout(delay, undefined, options);
  }
}

const scheduler = Object.create(Scheduler.prototype);

return { setTimeout, setImmediate, setInterval, scheduler };
