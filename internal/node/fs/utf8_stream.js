// fs.Utf8Stream, a log file that joins small writes. It does one thing at a time, which #advance chooses.

const EventEmitter = require('events');
const fs = require('fs');
const { Buffer } = require('buffer');
const { setTimeout, setInterval, clearInterval } = require('timers');

const retryPause = 100;
const stderrDescriptor = 2;

function readOptions(options) {
  const {
    append = true, contentMode = 'utf8', fsync = false, maxLength = 0, maxWrite = 16 * 1024, minLength = 0,
    mkdir = false, mode, periodicFlush = 0, retryEAGAIN = () => true, sync = false,
  } = errors.checkObject(options, 'options');
  for (const [name, value] of Object.entries({ append, fsync, mkdir, sync })) errors.checkBool(value, `options.${name}`);
  for (const [name, value] of Object.entries({ maxLength, maxWrite, minLength, periodicFlush })) errors.checkInt(value, `options.${name}`, 0);
  errors.checkOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  errors.checkFunc(retryEAGAIN, 'options.retryEAGAIN');
  if (minLength >= maxWrite) {
    throw errors.rangeError('ERR_INVALID_ARG_VALUE', `The argument 'minLength' should be smaller than maxWrite (${maxWrite}). Received ${minLength}`);
  }
  return { append, contentMode, fsync, maxLength, maxWrite, minLength, mkdir, mode, periodicFlush, retryEAGAIN, sync };
}

const writeArguments = (batch) => (typeof batch === 'string' ? [batch, 'utf8'] : [batch]);

return class Utf8Stream extends EventEmitter {
  #options;
  #fs;
  #fd = -1;
  #file = null;
  #queue = [];
  #batch; // what is being written, or has failed to be
  #buffered = 0; // the bytes of both
  #flushes = [];
  #timer;
  #busy = false;
  #mustOpen = false;
  #owesDrain = false;
  #ending = false;
  #destroyed = false;

  constructor(options = {}) {
    super();
    this.#options = readOptions(options);
    this.#fs = { __proto__: fs, ...errors.checkObject(options.fs ?? {}, 'options.fs') };
    const target = options.fd ?? options.dest;
    if (typeof target === 'number') {
      this.#fd = target;
      process.nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') {
      this.#file = target;
      this.#open();
    } else {
      throw errors.invalidArgType('fd', target, 'number', 'string');
    }
    if (this.periodicFlush > 0) this.#timer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  get append() { return this.#options.append; }
  get contentMode() { return this.#options.contentMode; }
  get fd() { return this.#fd; }
  get file() { return this.#file; }
  get fsync() { return this.#options.fsync; }
  get maxLength() { return this.#options.maxLength; }
  get minLength() { return this.#options.minLength; }
  get mkdir() { return this.#options.mkdir; }
  get mode() { return this.#options.mode; }
  get periodicFlush() { return this.#options.periodicFlush; }
  get sync() { return this.#options.sync; }
  get writing() { return this.#busy; }

  write(data) {
    this.#checkAlive();
    if (this.contentMode === 'utf8') errors.checkString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw errors.invalidArgType('data', data, 'Buffer');

    const size = Buffer.byteLength(data);
    if (this.maxLength > 0 && this.#buffered + size > this.maxLength) {
      this.emit('drop', data);
    } else {
      this.#queue.push(data);
      this.#buffered += size;
      this.#advance();
    }
    return this.#buffered <= this.#options.maxWrite;
  }

  flush(callback) {
    if (callback !== undefined) errors.checkFunc(callback, 'cb');
    if (this.#destroyed && callback) return callback(destroyedError());
    this.#checkAlive();
    this.#flushes.push(callback);
    return this.#advance();
  }

  flushSync() {
    this.#checkAlive();
    if (this.#fd < 0) throw errors.error('ERR_INVALID_STATE', 'Invalid state: Invalid file descriptor');
    if (this.#batch !== undefined && !this.writing) {
      this.#queue.unshift(this.#batch);
      this.#batch = undefined;
    }
    while (this.#queue.length > 0) {
      let rest = this.#takeBatch();
      try {
        rest = this.#remainder(rest, this.#fs.writeSync(this.#fd, ...writeArguments(rest)));
      } catch (error) {
        if (!this.#shouldRetry(error, rest)) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, retryPause);
      } finally {
        if (rest !== undefined) this.#queue.unshift(rest);
      }
    }
    try {
      this.#fs.fsyncSync(this.#fd);
    } catch (error) {
      if (!cannotSync(error)) throw error;
    }
  }

  reopen(file) {
    this.#checkAlive();
    if (this.#ending) return;
    if (this.#file === null) throw errors.error('ERR_OPERATION_FAILED', 'Operation failed: Unable to reopen a file descriptor');
    this.#file = file ?? this.#file;
    this.#mustOpen = true;
    this.#owesDrain = true;
    this.#advance();
  }

  end() {
    this.#checkAlive();
    this.#ending = true;
    this.#advance();
  }

  destroy() {
    if (this.#destroyed) return;
    this.#destroyed = true;
    clearInterval(this.#timer);
    this.#advance();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  #checkAlive() {
    if (this.#destroyed) throw destroyedError();
  }

  #advance() {
    while (!this.#busy) {
      const isDue = this.#buffered >= this.minLength || this.#ending || this.#flushes.length > 0;
      if (this.#destroyed) return this.#close();
      if (this.#mustOpen) {
        this.#open();
      } else if (this.#fd < 0) {
        return this.#ending ? this.destroy() : undefined;
      } else if (this.#batch !== undefined || (isDue && this.#queue.length > 0)) {
        if (!this.#writeBatch()) return undefined;
      } else if (this.#flushes.length > 0) {
        this.#finishFlushes();
      } else {
        return this.#ending ? this.destroy() : this.#announceDrain();
      }
    }
    return undefined;
  }

  // Returns the callback of an asynchronous step, until which nothing else starts.
  #step(then) {
    this.#busy = true;
    return (error, result) => {
      this.#busy = false;
      if (then(error, result) !== false) this.#advance();
    };
  }

  #open() {
    const { file, mode } = this;
    const flags = this.append ? 'a' : 'w';
    const directory = require('path').dirname(file);
    this.#mustOpen = false;
    if (this.sync) {
      try {
        if (this.mkdir) this.#fs.mkdirSync(directory, { recursive: true });
        this.#adopt(this.#fs.openSync(file, flags, mode));
      } catch (error) {
        if (this.#fd >= 0) process.nextTick(() => this.emit('error', error));
        throw error;
      }
      process.nextTick(() => this.emit('ready'));
      return;
    }
    const opened = this.#step((error, fd) => {
      if (error) return this.#fail(error);
      this.#adopt(fd);
      if (!this.#destroyed) this.emit('ready');
      return true;
    });
    const open = (error) => (error ? opened(error) : this.#fs.open(file, flags, mode, opened));
    if (this.mkdir) this.#fs.mkdir(directory, { recursive: true }, open);
    else open();
  }

  #adopt(fd) {
    if (this.#fd >= 0) this.#fs.close(this.#fd, (error) => error && this.emit('error', error));
    this.#fd = fd;
  }

  #takeBatch() {
    const queue = this.#queue;
    const pieces = [queue.shift()];
    for (let size = pieces[0].length; queue.length > 0 && size + queue[0].length <= this.#options.maxWrite;) {
      size += queue[0].length;
      pieces.push(queue.shift());
    }
    // Text becomes bytes only once a write has cut it, so only the first piece can differ from the rest.
    return typeof pieces[0] === 'string' ? pieces.join('') : Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
  }

  // Accounts for a write, and returns what it left of the batch, if anything.
  #remainder(batch, written) {
    const size = Buffer.byteLength(batch);
    const isCut = written < size;
    this.#buffered -= isCut ? written : size;
    return isCut ? Buffer.from(batch).subarray(written) : undefined;
  }

  #shouldRetry(error, batch) {
    const size = Buffer.byteLength(batch);
    return (error.code === 'EAGAIN' || error.code === 'EBUSY') && this.#options.retryEAGAIN(error, size, this.#buffered - size);
  }

  // This and #written return false after an error, whose batch waits for the script's next call.
  #writeBatch() {
    const args = [this.#fd, ...writeArguments((this.#batch ??= this.#takeBatch()))];
    if (!this.sync) {
      this.#fs.write(...args, this.#step((error, count) => this.#written(error, count)));
      return true;
    }
    let count;
    try {
      count = this.#fs.writeSync(...args);
    } catch (error) {
      return this.#written(error);
    }
    return this.#written(null, count);
  }

  #written(error, count) {
    if (error && !this.#shouldRetry(error, this.#batch)) return this.#fail(error);
    if (error) {
      setTimeout(this.#step(() => true), retryPause);
      return true;
    }
    this.#batch = this.#remainder(this.#batch, count);
    this.#owesDrain = true;
    try {
      if (this.fsync) this.#fs.fsyncSync(this.#fd);
    } catch (failure) {
      if (!cannotSync(failure)) return this.#fail(failure);
    }
    this.emit('write', count);
    return true;
  }

  #fail(error) {
    for (const callback of this.#flushes.splice(0)) callback?.(error);
    this.emit('error', error);
    if (this.#busy) return false; // A listener has tried again.
    if (this.#ending) this.destroy();
    return this.#destroyed;
  }

  #finishFlushes() {
    const callbacks = this.#flushes.splice(0).filter(Boolean);
    this.#owesDrain = true;
    if (callbacks.length === 0) return;
    this.#toDisk(this.#step((error) => {
      for (const callback of callbacks) callback(error && !cannotSync(error) ? error : undefined);
    }));
  }

  #toDisk(done) {
    if (this.fsync) process.nextTick(done);
    else this.#fs.fsync(this.#fd, done);
  }

  #announceDrain() {
    if (!this.#owesDrain) return;
    process.nextTick(() => {
      if (!this.#owesDrain || this.#busy || this.#destroyed) return;
      this.#owesDrain = false;
      this.emit('drain');
    });
  }

  #close() {
    const isComplete = this.#ending && this.#buffered === 0 && this.#fd >= 0;
    const closed = (error) => {
      for (const callback of this.#flushes.splice(0)) callback?.(isComplete || this.#buffered === 0 ? undefined : destroyedError());
      if (error) this.emit('error', error);
      else if (isComplete) this.emit('finish');
      this.emit('close');
    };
    this.#busy = true; // for good
    if (this.#fd <= stderrDescriptor) process.nextTick(closed);
    else this.#toDisk(() => this.#fs.close(this.#fd, closed));
  }
};

function destroyedError() {
  return errors.error('ERR_INVALID_STATE', 'Invalid state: Utf8Stream is destroyed');
}

// Pipes and terminals have no disk to be flushed to.
function cannotSync({ code }) {
  return code === 'EINVAL' || code === 'EBADF' || code === 'ENOTSUP';
}
