const { setTimeout, setImmediate } = native;
const { setInterval: startInterval } = require('timers');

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
      if (delay !== undefined) errors.checkNumber(delay, 'delay');
      const { signal, ref = true } = errors.checkObject(options, 'options');
      errors.checkSignal(signal, 'options.signal');
      errors.checkBool(ref, 'options.ref');
      if (signal?.aborted) throw errors.abortError(signal.reason);
      timer = startInterval(() => { missed++; serve(); }, delay);
      if (!ref) timer.unref();
      watch = signal && require('events').addAbortListener(signal, () => {
        timer.close();
        failure = errors.abortError(signal.reason);
        serve();
      });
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
