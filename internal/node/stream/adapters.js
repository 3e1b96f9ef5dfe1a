// The ways to make a stream out of something else.
const Stream = require('stream');
const { Readable, Writable, Duplex, PassThrough, finished, isReadable, isWritable } = Stream;
const { destroy, fail, newFeeder, isNodeStream, canRead, canWrite } = native;

const isWebReadable = (value) => typeof value?.getReader === 'function' && !isNodeStream(value);
const isWebWritable = (value) => typeof value?.getWriter === 'function' && !isNodeStream(value);
const isIterable = (value) => typeof (value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]) === 'function';
const isThenable = (value) => typeof value?.then === 'function';

function fromIterable(Class, iterable, options) {
  const whole = typeof iterable === 'string' || Buffer.isBuffer(iterable);
  if (!isIterable(iterable)) throw errors.invalidArgType('iterable', iterable, 'Iterable');
  const isAsync = Boolean(iterable[Symbol.asyncIterator]);
  const iterator = whole ? [iterable].values() : iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: whole ? undefined : 1, ...options });

  async function close(error) {
    if (error && typeof iterator.throw === 'function') {
      const step = await iterator.throw(error);
      await step.value;
      if (step.done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
  }

  stream._read = newFeeder(stream, iterator, isAsync);
  stream._destroy = (error, done) => {
    close(error).then(() => process.nextTick(done, error), (thrown) => process.nextTick(done, thrown || error));
  };
  return stream;
}

// A Duplex that writes to one stream and reads from another. Either may be missing.
function join(input, output, options = {}) {
  const reads = canRead(output) && isReadable(output) !== false;
  const writes = Boolean(input) && isWritable(input) !== false;
  const duplex = new Duplex({
    readableObjectMode: Boolean(output?.readableObjectMode),
    writableObjectMode: Boolean(input?.writableObjectMode),
    readable: reads,
    writable: writes,
  });
  const waiting = {};
  const release = (name, error) => {
    const callback = waiting[name];
    waiting[name] = undefined;
    callback?.(error);
  };
  const failed = (error) => error && duplex.destroy(error);

  if (writes) {
    if (!options.supervised) finished(input, { readable: false }, failed);
    duplex._write = (chunk, encoding, done) => {
      if (input.write(chunk, encoding)) done();
      else waiting.drain = done;
    };
    duplex._final = (done) => {
      waiting.finish = done;
      input.end();
    };
    input.on('drain', () => release('drain'));
    if (options.supervised) finished(output, () => release('finish'));
    else input.on('finish', () => release('finish'));
  }
  if (reads) {
    finished(output, { writable: false }, failed);
    let wanted = false;
    const forward = () => {
      for (let chunk; wanted && (chunk = output.read()) !== null;) wanted = duplex.push(chunk);
    };
    output.on('readable', forward).on('end', () => duplex.push(null));
    duplex._read = () => {
      wanted = true;
      forward();
    };
  }
  duplex._destroy = (error, done) => {
    const complete = (!reads || output.readableEnded) && (!writes || input.writableFinished);
    const cause = error ?? (complete ? null : errors.abortError());
    if (cause) for (const stream of [input, output]) destroy(stream, cause);
    done(cause);
  };
  return duplex;
}

// Runs a function that takes the written chunks as an async iterable.
function fromFunction(body, name) {
  const controller = new AbortController();
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const result = body(input.iterator({ destroyOnReturn: false }), { signal: controller.signal });
  if (isNodeStream(result)) return duplexFrom(result);
  const options = {
    objectMode: true,
    write: (chunk, _, done) => input.write(chunk, () => done()),
    final(done) {
      input.end();
      done();
    },
  };
  input.on('error', () => {});
  let duplex;
  if (isIterable(result)) {
    duplex = fromIterable(Duplex, result, options);
  } else if (isThenable(result)) {
    const outcome = result.then((value) => {
      if (value !== undefined && value !== null) throw invalidReturn('nully', 'body', value);
    }).catch((error) => { destroy(duplex, error); }).finally(() => input.resume());
    duplex = new Duplex({
      ...options,
      readable: false,
      final(done) {
        input.end();
        outcome.then(() => process.nextTick(done));
      },
    });
  } else {
    throw invalidReturn('Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  const close = duplex._destroy;
  duplex._destroy = (error, done) => {
    controller.abort();
    input.destroy(error ?? errors.abortError());
    close.call(duplex, error, done);
  };
  return duplex;
}

function invalidReturn(expected, name, value) {
  return errors.typeError('ERR_INVALID_RETURN_VALUE',
    `Expected ${expected} to be returned from the "${name}" function but got ${errors.describe(value)}.`);
}

function duplexFrom(body, name = 'body') {
  if (isNodeStream(body)) {
    if (canRead(body) && canWrite(body)) return body;
    return join(canWrite(body) ? body : undefined, canRead(body) ? body : undefined);
  }
  if (isWebReadable(body)) return join(undefined, Readable.fromWeb(body));
  if (isWebWritable(body)) return join(Writable.fromWeb(body), undefined);
  if (typeof body === 'function') return fromFunction(body, name);
  if (body instanceof Blob) return duplexFrom(body.arrayBuffer());
  if (isIterable(body)) return fromIterable(Duplex, body, { objectMode: true, writable: false });
  if (isWebReadable(body?.readable) && isWebWritable(body.writable)) return Duplex.fromWeb(body);
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const side = (part) => (!part || isNodeStream(part) ? part : duplexFrom(part));
    return join(side(body.writable), side(body.readable));
  }
  if (!isThenable(body)) {
    throw errors.invalidArgType(name, body, 'Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable',
      'AsyncIterable', 'Function', '{ readable, writable } pair', 'Promise');
  }
  const duplex = new Duplex({ objectMode: true, writable: false, read() {} });
  body.then((value) => {
    if (value !== undefined && value !== null) duplex.push(value);
    duplex.push(null);
  }, (error) => destroy(duplex, error));
  return duplex;
}

function compose(...parts) {
  if (parts.length === 0) throw errors.missingArgs('streams');
  if (parts.length === 1) return duplexFrom(parts[0]);
  const last = parts.length - 1;
  const stages = parts.map((part, index) => {
    const isInnerFunction = typeof part === 'function' && index > 0 && index < last;
    if (isWebReadable(part?.readable) && isWebWritable(part.writable)) return Duplex.fromWeb(part, { objectMode: true });
    return isNodeStream(part) || isInnerFunction ? part : duplexFrom(part);
  });
  stages.forEach((stage, index) => {
    if (!isNodeStream(stage)) return;
    if (index < last && !isReadable(stage)) throw errors.invalidArgValue(`streams[${index}]`, parts[index], 'must be readable');
    if (index > 0 && !isWritable(stage)) throw errors.invalidArgValue(`streams[${index}]`, parts[index], 'must be writable');
  });
  const duplex = join(canWrite(stages[0]) && stages[0], stages[last], { supervised: true });
  const inert = !duplex.readable && !duplex.writable;
  Stream.pipeline(stages, (error) => {
    if (error || inert) duplex.destroy(error);
  });
  return duplex;
}

function duplexPair(options) {
  const sides = [0, 1].map(() => new Duplex(options));
  sides.forEach((side, index) => {
    const other = sides[1 - index];
    let held;
    other._read = () => {
      const done = held;
      held = undefined;
      done?.();
    };
    side._write = (chunk, _, done) => {
      if (chunk.length === 0) {
        process.nextTick(done);
        return;
      }
      other.push(chunk);
      held = done;
    };
    side._final = (done) => {
      other.on('end', done);
      other.push(null);
    };
  });
  return sides;
}

// Readable.prototype.wrap, for streams that have only data events and pause.
function wrap(source) {
  let paused = false;
  source.on('data', (chunk) => {
    if (this.push(chunk) || !source.pause) return;
    paused = true;
    source.pause();
  });
  source.on('end', () => this.push(null));
  source.on('error', (error) => fail(this, error));
  for (const name of ['close', 'destroy']) source.on(name, () => this.destroy());
  this._read = () => {
    if (!paused || !source.resume) return;
    paused = false;
    source.resume();
  };
  for (const name of Object.keys(source)) {
    if (this[name] === undefined && typeof source[name] === 'function') this[name] = source[name].bind(source);
  }
  return this;
}

function wrapped(source, options) {
  return new Readable({
    objectMode: source.readableObjectMode ?? source.objectMode ?? true,
    ...options,
    destroy(error, done) {
      destroy(source, error);
      done(error);
    },
  }).wrap(source);
}

// Stream.prototype.pipe, for the same kind of stream.
function legacyPipe(sink, options) {
  const listeners = [];
  const listen = (emitter, name, listener, first) => {
    listeners.push([emitter, name, listener]);
    if (first && emitter.prependListener) emitter.prependListener(name, listener);
    else emitter.on(name, listener);
  };
  const detach = () => listeners.splice(0).forEach(([emitter, name, listener]) => emitter.removeListener(name, listener));

  listen(this, 'data', (chunk) => {
    if (sink.writable && sink.write(chunk) === false) this.pause?.();
  });
  listen(sink, 'drain', () => {
    if (this.readable) this.resume?.();
  });
  if (!sink._isStdio && options?.end !== false) {
    listen(this, 'end', () => sink.end());
    listen(this, 'close', () => sink.destroy?.());
  }
  for (const emitter of [this, sink]) {
    listen(emitter, 'error', (error) => {
      detach();
      if (Stream.listenerCount(emitter, 'error') === 0) emitter.emit('error', error);
    }, true);
    listen(emitter, 'close', detach);
  }
  listen(this, 'end', detach);
  sink.emit('pipe', this);
  return sink;
}

return {
  readableFrom: (iterable, options) => fromIterable(Readable, iterable, options),
  duplexFrom: (body) => duplexFrom(body),
  compose, duplexPair, wrap, wrapped, legacyPipe,
};
