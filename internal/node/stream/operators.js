// The helpers on Readable.prototype that mirror those of iterators.
const Stream = require('stream');
const SKIP = Symbol('skip');
const DONE = Object.freeze({ value: undefined, done: true });

function signalOf(options) {
  if (options === undefined || options === null) return undefined;
  return errors.checkSignal(errors.checkObject(options, 'options').signal ?? undefined, 'options.signal');
}

function throwIfAborted(signal) {
  if (signal?.aborted) throw errors.abortError(signal.reason);
}

const iteratorOf = (iterable) => (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);

// An async iterator that calls next one at a time, and close once, however it ends.
function producer(next, close) {
  let closed = false;
  const finish = async () => {
    if (!closed) {
      closed = true;
      await close();
    }
    return DONE;
  };
  return {
    async next() {
      if (closed) return DONE;
      try {
        const step = await next();
        return step.done ? finish() : step;
      } catch (error) {
        await finish();
        throw error;
      }
    },
    return: finish,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

// Runs up to `concurrency` calls of fn at once, and yields their results in order.
function mapped(stream, fn, options) {
  errors.checkFunc(fn, 'fn');
  const outer = signalOf(options);
  const concurrency = errors.checkInt(Math.floor(options?.concurrency ?? 1), 'options.concurrency', 1);
  const capacity = concurrency + errors.checkInt(Math.floor(options?.highWaterMark ?? concurrency - 1), 'options.highWaterMark', 0);
  const signal = AbortSignal.any(outer ? [outer] : []);
  const results = [];
  const sleepers = [];
  const wake = () => sleepers.splice(0).forEach((resolve) => resolve());
  const change = () => new Promise((resolve) => { sleepers.push(resolve); });
  let source;
  let running = 0;
  let stopped = false;

  async function feed() {
    const settled = () => {
      running--;
      wake();
    };
    try {
      for (let step = await source.next(); !step.done && !stopped; step = await source.next()) {
        throwIfAborted(signal);
        const result = new Promise((resolve) => { resolve(fn(step.value, { signal })); });
        running++;
        result.then(settled, () => {
          stopped = true;
          settled();
        });
        results.push(result);
        wake();
        while (!stopped && (running >= concurrency || results.length >= capacity)) await change();
        if (stopped) break;
      }
      results.push(DONE);
    } catch (error) {
      const failure = Promise.reject(error);
      failure.catch(() => {});
      results.push(failure);
    }
    wake();
    await source.return();
  }

  return producer(async () => {
    if (!source) {
      source = iteratorOf(stream);
      feed();
    }
    for (;;) {
      while (results.length === 0) await change();
      const value = await results[0];
      if (value === DONE) return DONE;
      throwIfAborted(signal);
      results.shift();
      wake();
      if (value !== SKIP) return { value, done: false };
    }
  }, () => {
    stopped = true;
    wake();
  });
}

function filtered(stream, fn, options) {
  errors.checkFunc(fn, 'fn');
  return mapped(stream, async (value, context) => (await fn(value, context) ? value : SKIP), options);
}

// Yields the items from index start up to, but not including, end.
function sliced(stream, start, end, options) {
  const signal = signalOf(options);
  let source;
  let index = 0;
  return producer(async () => {
    source ??= iteratorOf(stream);
    throwIfAborted(signal);
    while (index < end) {
      const step = await source.next();
      throwIfAborted(signal);
      if (step.done || index++ >= start) return step;
    }
    return DONE;
  }, () => source?.return());
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw errors.outOfRange('number', '>= 0', count);
  return count;
}

async function first(iterator) {
  const step = await iterator.next();
  await iterator.return();
  return step;
}

async function each(stream, signal, visit) {
  const source = iteratorOf(stream);
  try {
    for (let step = await source.next(); !step.done; step = await source.next()) {
      throwIfAborted(signal);
      const wait = visit(step.value);
      if (wait) await wait;
    }
  } finally {
    await source.return();
  }
}

const { from } = Stream.Readable;

return {
  map(fn, options) {
    return from(mapped(this, fn, options));
  },

  filter(fn, options) {
    return from(filtered(this, fn, options));
  },

  flatMap(fn, options) {
    const groups = mapped(this, fn, options);
    let group;
    return from(producer(async () => {
      for (;;) {
        const step = await group?.next();
        if (step && !step.done) return step;
        const next = await groups.next();
        if (next.done) return DONE;
        group = iteratorOf(next.value);
      }
    }, () => Promise.all([group?.return?.(), groups.return()])));
  },

  drop(count, options = undefined) {
    return from(sliced(this, toCount(count), Infinity, options));
  },

  take(count, options = undefined) {
    return from(sliced(this, 0, toCount(count), options));
  },

  compose(stream, options) {
    const signal = signalOf(options);
    if (native.isNodeStream(stream) && !Stream.isWritable(stream)) throw errors.invalidArgValue('stream', stream, 'must be writable');
    const composed = Stream.compose(this, stream);
    return signal ? Stream.addAbortSignal(signal, composed) : composed;
  },

  async forEach(fn, options) {
    errors.checkFunc(fn, 'fn');
    await first(filtered(this, async (value, context) => { await fn(value, context); }, options));
  },

  async toArray(options) {
    const items = [];
    await each(this, signalOf(options), (item) => { items.push(item); });
    return items;
  },

  async some(fn, options = undefined) {
    return !(await first(filtered(this, fn, options))).done;
  },

  async find(fn, options) {
    return (await first(filtered(this, fn, options))).value;
  },

  async every(fn, options = undefined) {
    errors.checkFunc(fn, 'fn');
    return (await first(filtered(this, async (...args) => !await fn(...args), options))).done;
  },

  async reduce(reducer, initial, options) {
    errors.checkFunc(reducer, 'reducer');
    const outer = signalOf(options);
    if (outer?.aborted) {
      const error = errors.abortError(outer.reason);
      await Stream.promises.finished(this.destroy(error)).catch(() => {});
      throw error;
    }
    const controller = new AbortController();
    const signal = AbortSignal.any(outer ? [outer, controller.signal] : [controller.signal]);
    let seeded = arguments.length > 1;
    let total = initial;
    try {
      await each(this, outer, async (value) => {
        total = seeded ? await reducer(total, value, { signal }) : value;
        seeded = true;
      });
    } finally {
      controller.abort();
    }
    if (!seeded) throw errors.typeError('ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
    return total;
  },
};
