// Converts between Node's streams and web streams.
const { Readable, Writable, Duplex, finished } = require('stream');
const { ReadableStream, WritableStream } = require('stream/web');

function ignore() {}

// A web stream knows a premature close as an abort.
function webError(error) {
  return error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? errors.abortError(error) : error;
}

function destroy(stream, reason) {
  stream.destroy(reason || errors.abortError());
}

function readableToWeb(stream, options = {}, translate = webError) {
  if (typeof stream?._readableState !== 'object') throw errors.invalidArgType('streamReadable', stream, 'stream.Readable');
  errors.checkObject(options, 'options');
  const { type } = options;
  if (type !== undefined) errors.checkOneOf(type, 'options.type', ['bytes', undefined]);
  if (stream.destroyed || !stream.readable) {
    return new ReadableStream({
      type,
      start: (controller) => (stream.errored ? controller.error(stream.errored) : controller.close()),
    });
  }

  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const size = objectMode || type ? undefined : (chunk) => chunk.byteLength ?? chunk.length;
  let cancelled = false;
  return new ReadableStream({
    type,
    start(controller) {
      stream.pause();
      finished(stream, { writable: false }, (error) => {
        if (cancelled) return;
        const reason = translate(error);
        if (reason) {
          controller.error(reason);
          return;
        }
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on('data', (chunk) => {
        if (cancelled) return;
        // A copy, since a Buffer may share its memory with others.
        controller.enqueue(!objectMode && Buffer.isBuffer(chunk) ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull() {
      stream.resume();
    },
    cancel(reason) {
      cancelled = true;
      destroy(stream, reason);
    },
  }, options.strategy ?? { highWaterMark, size });
}

function writableToWeb(stream, translate = webError) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw errors.invalidArgType('streamWritable', stream, 'stream.Writable');
  }
  if (stream.destroyed || stream.writable === false) {
    const closed = new WritableStream();
    closed.close();
    return closed;
  }

  let drained;
  let closing;
  return new WritableStream({
    start(controller) {
      stream.on('drain', () => drained?.resolve());
      finished(stream, { readable: false }, (error) => {
        if (!error && closing) {
          closing.resolve();
          return;
        }
        const reason = error ? translate(error) : errors.abortError();
        drained?.reject(reason);
        closing?.reject(reason);
        controller.error(reason);
      });
    },
    write(chunk) {
      const isMemory = !stream.writableObjectMode && chunk instanceof ArrayBuffer;
      let hasRoom;
      try {
        hasRoom = stream.write(isMemory ? new Uint8Array(chunk) : chunk);
      } catch (error) {
        destroy(stream, error);
        throw error;
      }
      if (hasRoom || (stream.writableNeedDrain === false && !stream.destroyed && !stream.errored)) return undefined;
      drained = Promise.withResolvers();
      return drained.promise;
    },
    close() {
      if (stream.writableEnded) return undefined;
      closing = Promise.withResolvers();
      stream.end();
      return closing.promise;
    },
    abort(reason) {
      destroy(stream, reason);
    },
  }, { highWaterMark: stream.writableHighWaterMark });
}

function duplexToWeb(duplex, options = {}) {
  if (typeof duplex?._writableState !== 'object' || typeof duplex._readableState !== 'object') {
    throw errors.invalidArgType('duplex', duplex, 'stream.Duplex');
  }
  errors.checkObject(options, 'options');
  return { writable: writableToWeb(duplex), readable: readableToWeb(duplex, { type: options.readableType ?? options.type }) };
}

// The Compression Standard reports bad input as a TypeError.
function coderToWeb(coder) {
  let offered = 0;
  coder.write = (chunk) => {
    offered += chunk?.byteLength ?? 0;
    return Duplex.prototype.write.call(coder, chunk);
  };

  function translate(error) {
    if (!error && coder.bytesWritten < offered) {
      return errors.typeError('ERR_TRAILING_JUNK_AFTER_STREAM_END', 'Trailing junk found after the end of the compressed stream');
    }
    if (!/^(Z_|ERR__ERROR_|ERR_BROTLI)/.test(error?.code)) return webError(error);
    return Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
  }
  return { readable: readableToWeb(coder, {}, translate), writable: writableToWeb(coder, translate) };
}

// Calls back outside the promise chain, so that what the callback throws is an uncaught exception.
function callBack(promise, callback) {
  promise.then(() => process.nextTick(callback), (error) => process.nextTick(callback, error || errors.abortError()));
}

// Builds a Node stream on a reader, a writer or both.
function fromWeb(Class, readable, writable, options) {
  errors.checkObject(options, 'options');
  const { highWaterMark, encoding, signal, objectMode = false, decodeStrings = true, allowHalfOpen = false } = options;
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) throw errors.invalidArgValue('options.encoding', encoding, 'is invalid');
  errors.checkBool(objectMode, 'options.objectMode');
  errors.checkBool(decodeStrings, 'options.decodeStrings');

  const reader = readable?.getReader();
  const writer = writable?.getWriter();
  const open = new Set([reader, writer].filter(Boolean));
  const stream = new Class({
    highWaterMark, encoding, signal, objectMode, decodeStrings, allowHalfOpen,
    read() {
      reader.read().then(({ value, done }) => stream.push(done ? null : value), fail);
    },
    write(chunk, _encoding, callback) {
      callBack(writer.ready.then(() => writer.write(chunk)), callback);
    },
    final(callback) {
      callBack(open.has(writer) ? writer.close() : Promise.resolve(), callback);
    },
    destroy(error, callback) {
      const stops = [...open].map((side) => {
        if (side === reader) return reader.cancel(error);
        return error ? writer.abort(error) : writer.close();
      });
      callBack(Promise.all(stops).catch(ignore), () => callback(error));
    },
  });

  function fail(error) {
    destroy(stream, error);
  }

  for (const side of open) {
    side.closed.then(() => {
      open.delete(side);
      if (side === writer && !stream.writableEnded) fail(errors.error('ERR_STREAM_PREMATURE_CLOSE', 'Premature close'));
    }, (error) => {
      open.delete(side);
      fail(error);
    });
  }
  return stream;
}

function check(value, name, Class) {
  if (!(value instanceof Class)) throw errors.invalidArgType(name, value, Class.name);
  return value;
}

return {
  coderToWeb,
  Readable: {
    toWeb: (stream, options) => readableToWeb(stream, options),
    fromWeb: (stream, options = {}) => fromWeb(Readable, check(stream, 'readableStream', ReadableStream), undefined, options),
  },
  Writable: {
    toWeb: (stream) => writableToWeb(stream),
    fromWeb: (stream, options = {}) => fromWeb(Writable, undefined, check(stream, 'writableStream', WritableStream), options),
  },
  Duplex: {
    toWeb: duplexToWeb,
    fromWeb(pair, options = {}) {
      errors.checkObject(pair, 'pair');
      const readable = check(pair.readable, 'pair.readable', ReadableStream);
      return fromWeb(Duplex, readable, check(pair.writable, 'pair.writable', WritableStream), options);
    },
  },
};
