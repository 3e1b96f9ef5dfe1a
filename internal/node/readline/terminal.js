// Cursor movement and key press events. native offers readKeys.

const escapeCodeTimeout = 500;

const sequences = {
  cursorTo: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),
  moveCursor(dx, dy) {
    const move = (distance, back, forth) => (distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '');
    return move(dx, 'D', 'C') + move(dy, 'A', 'B');
  },
  clearLine: (direction) => `\x1b[${(direction < 0 && '1') || (direction > 0 && '0') || '2'}K`,
  clearScreenDown: () => '\x1b[0J',
};

function send(stream, text, callback) {
  if (callback !== undefined) errors.checkFunc(callback, 'callback');
  if (stream != null && text) return stream.write(text, callback);
  if (callback) process.nextTick(callback, null);
  return true;
}

function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') [y, callback] = [undefined, y];
  if (Number.isNaN(x)) throw errors.invalidArgValue('x', x);
  if (Number.isNaN(y)) throw errors.invalidArgValue('y', y);
  if (stream != null && typeof x !== 'number' && typeof y === 'number') {
    throw errors.typeError('ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  }
  return send(stream, typeof x === 'number' && sequences.cursorTo(x, y), callback);
}

const moveCursor = (stream, dx, dy, callback) => send(stream, sequences.moveCursor(dx, dy), callback);
const clearLine = (stream, direction, callback) => send(stream, sequences.clearLine(direction), callback);
const clearScreenDown = (stream, callback) => send(stream, sequences.clearScreenDown(), callback);

// The class of readline/promises that batches the same movements.
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  constructor(stream, { autoCommit = false } = {}) {
    if (typeof stream?.write !== 'function') throw errors.invalidArgType('stream', stream, 'Writable');
    this.#stream = stream;
    this.#autoCommit = errors.checkBool(autoCommit, 'options.autoCommit');
  }

  #add(text) {
    if (!this.#autoCommit) this.#pending += text;
    else if (text) process.nextTick(() => this.#stream.write(text));
    return this;
  }

  cursorTo(x, y) {
    return this.#add(sequences.cursorTo(errors.checkInt(x, 'x'), y == null ? y : errors.checkInt(y, 'y')));
  }

  moveCursor(dx, dy) {
    return dx || dy ? this.#add(sequences.moveCursor(errors.checkInt(dx, 'dx'), errors.checkInt(dy, 'dy'))) : this;
  }

  clearLine(direction) {
    return this.#add(sequences.clearLine(errors.checkInt(direction, 'dir', -1, 1)));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => { this.#stream.write(text, resolve); });
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

const decoded = new WeakSet();

function emitKeypressEvents(stream, rl = {}) {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new (require('string_decoder').StringDecoder)();
  let unfinished = '';
  let timer;

  function emitKeys(text, timedOut) {
    clearTimeout(timer);
    const { keys, rest } = native.readKeys(unfinished + text, timedOut);
    unfinished = rest;
    if (rest.endsWith('\x1b')) timer = setTimeout(emitKeys, rl.escapeCodeTimeout ?? escapeCodeTimeout, '', true);
    keys.forEach((key, i) => {
      // A tab inside pasted text is not a request to complete.
      rl.isCompletionEnabled = i === keys.length - 1;
      stream.emit('keypress', key.sequence[0] === '\x1b' ? undefined : key.sequence, key);
    });
  }

  // Input is read only while something listens for keys.
  function onData(chunk) {
    if (stream.listenerCount('keypress') > 0) return emitKeys(decoder.write(chunk), false);
    stream.removeListener('data', onData);
    return stream.on('newListener', onNewListener);
  }

  function onNewListener(event) {
    if (event !== 'keypress') return;
    stream.on('data', onData);
    stream.removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}

return { clearLine, clearScreenDown, cursorTo, moveCursor, emitKeypressEvents, escapeCodeTimeout, Readline };
