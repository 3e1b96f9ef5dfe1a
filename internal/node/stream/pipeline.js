// stream.pipeline, and the promise forms of it and of finished.
const Stream = require('stream');
const { destroy, isNodeStream, canRead } = native;

const isWebReadable = (value) => typeof value?.getReader === 'function' && !isNodeStream(value);
const isWebWritable = (value) => typeof value?.getWriter === 'function' && !isNodeStream(value);
const isWebTransform = (value) => isWebReadable(value?.readable) && !isNodeStream(value);
const isAsyncIterable = (value) => typeof value?.[Symbol.asyncIterator] === 'function';
const isIterable = (value) => isAsyncIterable(value) || typeof value?.[Symbol.iterator] === 'function';
const isPremature = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

function invalidReturn(expected, stage, value) {
  return errors.typeError('ERR_INVALID_RETURN_VALUE',
    `Expected ${expected} to be returned from the "${stage}" function but got ${errors.describe(value)}.`);
}

function asIterable(source) {
  if (isWebTransform(source)) return source.readable;
  if (isIterable(source)) return source;
  if (canRead(source)) return Stream.Readable.prototype[Symbol.asyncIterator].call(source);
  throw errors.invalidArgType('val', source, 'Readable', 'Iterable', 'AsyncIterable');
}

// Calls an async function with each item, and closes the iterator if that throws.
async function forEach(iterable, visit) {
  const iterator = (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator]).call(iterable);
  const isAsync = isAsyncIterable(iterable);
  for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
    try {
      const wait = visit(isAsync ? step.value : await step.value);
      if (wait) await wait;
    } catch (error) {
      await Promise.resolve(iterator.return?.()).catch(() => {});
      throw error;
    }
  }
}

async function pumpToStream(iterable, sink, end) {
  let failure;
  let wake;
  const signal = (error) => {
    failure ??= error;
    wake?.();
  };
  const next = async () => {
    if (!failure) await new Promise((resolve) => { wake = resolve; });
    if (failure) throw failure;
  };
  sink.on('drain', signal);
  const unwatch = Stream.finished(sink, { readable: false }, signal);
  try {
    if (sink.writableNeedDrain) await next();
    await forEach(iterable, (chunk) => !sink.write(chunk) && next());
    if (end) {
      sink.end();
      await next();
    }
  } finally {
    unwatch();
    sink.off('drain', signal);
  }
}

async function pumpToWeb(iterable, sink, end) {
  const writer = (isWebTransform(sink) ? sink.writable : sink).getWriter();
  try {
    await forEach(iterable, async (chunk) => {
      await writer.ready;
      writer.write(chunk).catch(() => {});
    });
    await writer.ready;
    if (end) await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
}

// One run of a pipeline. It is over when every job has ended, and an error ends them all.
class Run {
  #jobs = 0;
  #over = false;
  #failure;
  #stoppers = [];
  #cleanups = [];
  #controller;
  #callback;
  #abortListener;
  value;

  constructor(callback, signal) {
    this.#callback = callback;
    if (signal) this.#abortListener = require('events').addAbortListener(signal, () => this.fail(errors.abortError(signal.reason)));
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  // Returns the function that ends the job.
  job() {
    this.#jobs++;
    return (error) => this.fail(error, --this.#jobs === 0);
  }

  track(promise) {
    const end = this.job();
    promise.then(() => end(), (error) => end(error ?? errors.error('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value')));
  }

  fail(error, last = false) {
    // A premature close or an abort is usually only the echo of the real cause.
    if (error && (!this.#failure || isPremature(this.#failure) || this.#failure.name === 'AbortError')) this.#failure = error;
    if (!this.#failure && !last) return;
    for (const stop of this.#stoppers.splice(0)) stop(this.#failure);
    this.#abortListener?.[Symbol.dispose]();
    this.#controller?.abort();
    if (!last || this.#over) return;
    this.#over = true;
    if (!this.#failure) this.#cleanups.forEach((cleanup) => cleanup());
    process.nextTick(this.#callback, this.#failure, this.value);
  }

  // Watches a stream for errors, and destroys it if the run ends before it does.
  adopt(stream, { reading, writing, last, end }) {
    const keepsGoing = last && Stream.isReadable(stream);
    if (end) {
      let done = false;
      stream.on('close', () => { done = true; });
      const unwatch = Stream.finished(stream, { readable: reading, writable: writing }, (error) => { done = !error; });
      this.#stoppers.push((error) => {
        if (done || (keepsGoing && !error)) return;
        destroy(stream, error ?? errors.error('ERR_STREAM_DESTROYED', 'Cannot call pipe after a stream was destroyed'));
      });
      if (keepsGoing) this.#cleanups.push(unwatch);
    }
    const failed = (error) => {
      if (error && error.name !== 'AbortError' && !isPremature(error)) this.fail(error);
    };
    stream.on('error', failed);
    if (keepsGoing) this.#cleanups.push(() => stream.removeListener('error', failed));
  }

  pipe(source, sink, { last, end }) {
    const sourceDone = this.job();
    const sinkDone = this.job();
    let ended = false;
    sink.on('close', () => {
      if (!ended) this.fail(errors.error('ERR_STREAM_PREMATURE_CLOSE', 'Premature close'));
    });
    source.pipe(sink, { end: false });
    const endSink = () => {
      ended = true;
      sink.end();
    };
    if (!end) sinkDone();
    else if (source.readableEnded) process.nextTick(endSink);
    else source.once('end', endSink);

    Stream.finished(source, { readable: true, writable: false }, (error) => {
      // A source that closes after its last push may still emit its end.
      const state = source._readableState;
      if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted) source.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
    const unwatch = Stream.finished(sink, { readable: false, writable: true }, end ? sinkDone : (error) => this.fail(error));
    if (last && Stream.isReadable(sink)) this.#cleanups.push(unwatch);
  }

  // Makes a stream of the result of a last stage that is a function.
  collect(result) {
    const output = new Stream.PassThrough({ objectMode: true });
    const then = result?.then;
    if (typeof then === 'function') {
      const done = this.job();
      then.call(result, (value) => {
        this.value = value;
        output.end(value ?? undefined);
        done();
      }, (error) => {
        output.destroy(error);
        done(error);
      });
    } else if (isAsyncIterable(result) || isWebTransform(result)) {
      this.track(pumpToStream(asIterable(result), output, true));
    } else {
      throw invalidReturn('AsyncIterable or Promise', 'destination', result);
    }
    this.adopt(output, { reading: false, writing: true, last: true, end: true });
    return output;
  }
}

function openSource(run, stage) {
  if (typeof stage !== 'function') {
    return isIterable(stage) || canRead(stage) || isWebTransform(stage) ? stage : Stream.Duplex.from(stage);
  }
  const source = stage({ signal: run.signal });
  if (!isIterable(source)) throw invalidReturn('Iterable, AsyncIterable or Stream', 'source', source);
  return source;
}

// Feeds source into a stage, and returns what the next stage reads.
function connect(run, source, stage, position) {
  if (typeof stage === 'function') {
    const result = stage(asIterable(source), { signal: run.signal });
    if (position.last) return run.collect(result);
    if (!isAsyncIterable(result)) throw invalidReturn('AsyncIterable', `transform[${position.index - 1}]`, result);
    return result;
  }
  if (isNodeStream(stage)) {
    if (canRead(source)) run.pipe(source, stage, position);
    else run.track(pumpToStream(asIterable(source), stage, position.end));
  } else if (isWebWritable(stage) || isWebTransform(stage)) {
    run.track(pumpToWeb(asIterable(source), stage, position.end));
  } else {
    return connect(run, source, Stream.Duplex.from(stage), position);
  }
  return stage;
}

function start(list, callback, options) {
  const stages = list.length === 1 && Array.isArray(list[0]) ? list[0] : list;
  if (stages.length < 2) throw errors.missingArgs('streams');
  const run = new Run(callback, errors.checkSignal(options?.signal, 'options.signal'));
  let source;
  stages.forEach((stage, index) => {
    const last = index === stages.length - 1;
    const position = { index, last, reading: !last, writing: index > 0, end: !last || options?.end !== false };
    const next = stages[index + 1];
    if (isNodeStream(stage)) {
      if (isNodeStream(next) && (next.closed || next.destroyed)) {
        throw errors.error('ERR_STREAM_UNABLE_TO_PIPE', 'Cannot pipe to a closed or destroyed stream');
      }
      run.adopt(stage, position);
    }
    source = index === 0 ? openSource(run, stage) : connect(run, source, stage, position);
  });
  return source;
}

function pipeline(...stages) {
  const callback = errors.checkFunc(stages.pop(), 'streams[stream.length - 1]');
  return start(stages, callback);
}

const promises = {
  pipeline(...stages) {
    return new Promise((resolve, reject) => {
      const last = stages.at(-1);
      const isStage = isNodeStream(last) || isIterable(last) || isWebWritable(last) || isWebTransform(last);
      const options = typeof last === 'object' && last !== null && !isStage ? stages.pop() : undefined;
      start(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
    });
  },

  finished(stream, options) {
    const cleansUp = options?.cleanup && errors.checkBool(options.cleanup, 'cleanup');
    return new Promise((resolve, reject) => {
      const cleanup = Stream.finished(stream, options, (error) => {
        if (cleansUp) cleanup();
        if (error) reject(error);
        else resolve();
      });
    });
  },
};
pipeline[Symbol.for('nodejs.util.promisify.custom')] = promises.pipeline;

return { pipeline, promises };
