// The parts of FileHandle that join it to streams and iterables.
const fs = require('fs');

const webStreamed = new WeakSet();

function toOptions(options) {
  native.checkOptions(options);
  return typeof options === 'string' ? { encoding: options } : options ?? {};
}

function throwIfAborted(signal) {
  if (signal?.aborted) throw errors.abortError(signal.reason);
}

async function writeChunks(handle, chunks, options) {
  const { encoding, signal, flush } = toOptions(options);
  throwIfAborted(signal);

  const iterator = (chunks[Symbol.asyncIterator] ?? chunks[Symbol.iterator]).call(chunks);
  for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
    try {
      const chunk = await step.value;
      const bytes = ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk, encoding || 'utf8');
      await handle.writeFile(bytes, { signal });
    } catch (error) {
      await iterator.return?.();
      throw error;
    }
  }
  if (flush) await handle.sync();
}

async function writeChunksTo(path, chunks, options, defaultFlags) {
  const { flag, mode, signal } = toOptions(options);
  throwIfAborted(signal);

  const handle = await fs.promises.open(path, flag || defaultFlags, mode);
  try {
    await writeChunks(handle, chunks, options);
  } finally {
    await handle.close();
  }
}

// Gives a handle the shape of the callback functions that a file stream uses.
function operationsOf(handle, release) {
  const report = (promise, callback, count) => promise.then((result) => callback(null, result?.[count]), callback);
  return {
    read: (fd, buffer, offset, length, position, callback) =>
      report(handle.read(buffer, offset, length, position), callback, 'bytesRead'),
    write: (fd, buffer, offset, length, position, callback) =>
      report(handle.write(buffer, offset, length, position), callback, 'bytesWritten'),
    writev: (fd, buffers, position, callback) => report(handle.writev(buffers, position), callback, 'bytesWritten'),
    fsync: (fd, callback) => report(handle.sync(), callback),
    close(fd, callback) {
      release();
      report(handle.close(), callback);
    },
  };
}

function createReadStream(handle, options) {
  return new fs.ReadStream(undefined, { ...options, fd: handle });
}

function createWriteStream(handle, options) {
  return new fs.WriteStream(undefined, { ...options, fd: handle });
}

function readLines(handle, options) {
  return require('readline').createInterface({ input: createReadStream(handle, options), crlfDelay: Infinity });
}

function checkWebStreamable(handle) {
  const refuse = (reason) => errors.error('ERR_INVALID_STATE', `Invalid state: The FileHandle is ${reason}`);
  if (handle.fd === -1) throw refuse('closed');
  if (native.isClosing(handle)) throw refuse('closing');
  if (webStreamed.has(handle)) throw refuse('locked');
}

function readableWebStream(handle, options = {}) {
  checkWebStreamable(handle);
  const { type = 'bytes', autoClose = false } = errors.checkObject(options, 'options');
  errors.checkBool(autoClose, 'options.autoClose');
  if (type !== 'bytes') {
    process.emitWarning(
      'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
      'ExperimentalWarning',
    );
  }
  webStreamed.add(handle);

  let ended = false;
  function end(controller) {
    if (ended) return;
    ended = true;
    controller.close();
    controller.byobRequest?.respond(0);
  }

  const { ReadableStream } = require('stream/web');
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: 16 * 1024,
    start(controller) {
      handle.once('close', () => end(controller));
    },
    async pull(controller) {
      const { bytesRead } = await handle.read(controller.byobRequest.view);
      if (ended) return;
      if (bytesRead > 0) {
        controller.byobRequest.respond(bytesRead);
        return;
      }
      end(controller);
      if (autoClose) await handle.close();
    },
    async cancel() {
      ended = true;
      if (autoClose) await handle.close();
    },
  });
}

return { writeChunks, writeChunksTo, operationsOf, createReadStream, createWriteStream, readLines, readableWebStream };
