// The Interface classes. native offers splitLines, iterateLines, the terminal functions and the editor.

const EventEmitter = require('events');
const { Readline, escapeCodeTimeout, ...terminal } = native.terminal;

const state = Symbol('state');
const minCrlfDelay = 100;

function configure(rl, options) {
  const { input, output, completer, history = [], historySize = 30, tabSize = 8, prompt = '> ' } = options;
  if (completer !== undefined && typeof completer !== 'function') throw errors.invalidArgValue('completer', completer);
  if (errors.checkNumber(historySize, 'historySize') < 0 || Number.isNaN(historySize)) {
    throw errors.outOfRange('historySize', '>= 0', historySize);
  }
  if (options.escapeCodeTimeout !== undefined && !Number.isFinite(options.escapeCodeTimeout)) {
    throw errors.invalidArgValue('input.escapeCodeTimeout', options.escapeCodeTimeout);
  }
  Object.assign(rl, {
    input,
    output,
    completer,
    terminal: Boolean(options.terminal ?? output?.isTTY),
    line: '',
    cursor: 0,
    history: errors.checkArray(history, 'history'),
    historySize,
    historyIndex: -1,
    removeHistoryDuplicates: Boolean(options.removeHistoryDuplicates),
    tabSize: errors.checkInt(tabSize, 'tabSize', 1, 2 ** 32 - 1),
    crlfDelay: Math.max(minCrlfDelay, options.crlfDelay || 0),
    escapeCodeTimeout: options.escapeCodeTimeout ?? escapeCodeTimeout,
    isCompletionEnabled: true,
    _prompt: prompt,
  });
}

// Adds a listener for as long as the interface is open.
function listen(rl, emitter, event, listener) {
  emitter.on(event, listener);
  rl.once('close', () => emitter.removeListener(event, listener));
}

function connect(rl) {
  const { input, output } = rl;
  listen(rl, input, 'error', (error) => rl.emit('error', error));
  listen(rl, input, 'end', () => {
    const rest = rl.terminal ? rl.line : rl[state].lines.end();
    if (rest) rl.emit('line', rest);
    rl.close();
  });
  if (rl.terminal) {
    terminal.emitKeypressEvents(input, rl);
    listen(rl, input, 'keypress', (text, key) => rl._ttyWrite(text, key));
    if (output) listen(rl, output, 'resize', () => rl._refreshLine());
    rl._setRawMode(true);
  } else {
    listen(rl, input, 'data', rl[state].lines.write);
  }
}

function Interface(input, output, completer, isTerminal) {
  if (!(this instanceof Interface)) return new Interface(input, output, completer, isTerminal);
  const options = input?.input ? input : { input, output, completer, terminal: isTerminal };
  EventEmitter.call(this);
  configure(this, options);
  const lines = native.splitLines(this, this.crlfDelay);
  Object.defineProperty(this, state, { value: { lines } });
  connect(this);

  const signal = errors.checkSignal(options.signal, 'options.signal');
  if (signal?.aborted) {
    process.nextTick(() => this.close());
  } else if (signal) {
    const watch = EventEmitter.addAbortListener(signal, () => this.close());
    this.once('close', () => watch[Symbol.dispose]());
  }
  this.input.resume();
  return undefined;
}

function checkOpen(rl) {
  if (rl.closed) throw errors.error('ERR_USE_AFTER_CLOSE', 'readline was closed');
}

function editorOf(rl) {
  return (rl[state].editor ??= new native.editor(rl));
}

function endQuestion(rl) {
  const { question } = rl[state];
  rl[state].question = undefined;
  rl[state].lines.intercept(undefined);
  rl._prompt = question.oldPrompt;
  question.watch?.[Symbol.dispose]();
  return question;
}

// Asks a question. onAbort is called if the signal, which may be undefined, cancels it.
function ask(rl, query, signal, answer, onAbort) {
  if (errors.checkSignal(signal, 'options.signal')?.aborted) return onAbort(errors.abortError(signal.reason));
  checkOpen(rl);
  if (!rl[state].question) {
    const watch = signal && EventEmitter.addAbortListener(signal, () => {
      endQuestion(rl);
      rl.clearLine();
      onAbort(errors.abortError(signal.reason));
    });
    rl[state].question = { answer, onAbort, watch, oldPrompt: rl._prompt };
    rl[state].lines.intercept((line) => rl._onLine(line));
    rl._prompt = query;
  }
  return rl.prompt();
}

function question(query, options) {
  return new Promise((resolve, reject) => { ask(this, query, options?.signal, resolve, reject); });
}

Object.setPrototypeOf(Interface, EventEmitter);
Object.setPrototypeOf(Interface.prototype, EventEmitter.prototype);
Object.defineProperty(Interface.prototype, 'columns', { get() { return this.output?.columns || Infinity; } });
Object.assign(Interface.prototype, {
  setPrompt(prompt) { this._prompt = prompt; },
  getPrompt() { return this._prompt; },
  getCursorPos() { return editorOf(this).cursorPosition(); },
  clearLine() { editorOf(this).newLine(); },

  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    return this._refreshLine();
  },

  question(query, options, callback = options) {
    if (typeof callback === 'function') ask(this, query, options?.signal, callback, () => {});
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this[state].lines.write(data);
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  [Symbol.dispose]() { this.close(); },

  [Symbol.asyncIterator]() {
    return (this[state].iterator ??= native.iterateLines(this));
  },

  // Prompt libraries call and replace the methods below.
  _ttyWrite(text, key) { editorOf(this).press(text, key ?? {}); },
  _refreshLine() { editorOf(this).redraw(); },
  _getCursorPos() { return this.getCursorPos(); },
  _moveCursor(distance) { editorOf(this).moveTo(this.cursor + distance); },
  _insertString(text) { editorOf(this).insert(text); },
  _setRawMode(mode) { this.input.setRawMode?.(mode); },

  _writeToOutput(text) {
    this.output?.write(errors.checkString(text, 'stringToWrite'));
  },

  _onLine(line) {
    if (this[state].question) endQuestion(this).answer(line);
    else this.emit('line', line);
  },

  _interrupt() {
    this.close();
    if (this[state].question) endQuestion(this).onAbort(errors.abortError());
  },
});
Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = question;

const PromiseInterface = class extends Interface {
  question(query, options) {
    return question.call(this, query, options);
  }
};
Object.defineProperty(PromiseInterface, 'name', { value: 'Interface' });

function createInterface(input, output, completer, isTerminal) {
  return new Interface(input, output, completer, isTerminal);
}

return {
  Interface,
  createInterface,
  ...terminal,
  promises: { Interface: PromiseInterface, Readline, createInterface: (...args) => new PromiseInterface(...args) },
};
