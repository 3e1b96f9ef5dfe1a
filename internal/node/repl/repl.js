// REPLServer, and the command's own prompt. native offers evaluation and complete.

const fs = require('fs');
const path = require('path');
const vm = require('vm');
const { Interface } = require('readline');
const { inspect, types } = require('util');
const { builtinModules, createRequire } = require('module');

const { evaluate, isValidSyntax, Recoverable, REPL_MODE_STRICT, runIn } = native.evaluation;
const continuationPrompt = '| ';
const defaultHistorySize = 1000;
const REPL_MODE_SLOPPY = Symbol('repl-sloppy');

const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true };

// Leaves out the frames below the line that was typed.
function describeThrown(thrown, show) {
  if (!types.isNativeError(thrown) || typeof thrown.stack !== 'string') return show(thrown);
  const lines = thrown.stack.replace(/^REPL\d+:\d+\n(.*\n.*\n)\n/, '').split('\n');
  const typed = lines.findLastIndex((line) => /^\s+at .*REPL\d+:\d+/.test(line));
  const stack = lines.filter((line, i) => !/^\s+at /.test(line) || (i < typed && !line.includes('node:internal/vm'))).join('\n');
  Reflect.set(thrown, 'stack', stack);
  return show(thrown).replace(`[${stack}]`, () => stack);
}

function newContext(output) {
  const context = vm.createContext();
  const builtIns = new Set(vm.runInContext('Object.getOwnPropertyNames(globalThis)', context));
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (builtIns.has(name) || name === 'global') continue;
    const set = (value) => Object.defineProperty(context, name, { value, writable: true });
    Object.defineProperty(context, name, { configurable: true, get: () => globalThis[name], set });
  }
  context.console = new console.Console(output);
  return context;
}

const commands = {
  break: { help: 'Abandon the unfinished input', action() { this.clearBufferedCommand(); this.displayPrompt(); } },
  clear: {
    help: 'Abandon the unfinished input, and start a new context unless it is the global one',
    action() {
      this.clearBufferedCommand();
      if (!this.useGlobal) {
        this.output.write('Clearing context...\n');
        this.resetContext();
      }
      this.displayPrompt();
    },
  },
  exit: { help: 'Leave the REPL', action() { this.close(); } },
  help: {
    help: 'Print this text',
    action() {
      for (const name of Object.keys(this.commands).sort()) this.output.write(`.${name.padEnd(8)} ${this.commands[name].help ?? ''}\n`);
      this.output.write('\nCtrl+C stops the current line, and Ctrl+D leaves\n');
      this.displayPrompt();
    },
  },
  load: { help: 'Evaluate a file', action(file) { this.submit(fs.readFileSync(file, 'utf8')); } },
  save: {
    help: 'Save what was evaluated to a file',
    action(file) {
      fs.writeFileSync(file, this.lines.join('\n'));
      this.output.write(`Session saved to: ${file}\n`);
      this.displayPrompt();
    },
  },
};

class REPLServer extends Interface {
  commands = { __proto__: null, ...commands };
  declared = new Set();
  lines = [];
  #prompt;
  #unfinished = '';
  #typedAhead = [];
  #pending; // a token for the evaluation that has not called back yet
  #sawInterrupt = false;
  #catchingUp = false;
  #exited = false;
  #count = 0;

  constructor(options = {}) {
    if (typeof options === 'string') options = { prompt: options };
    const { input = process.stdin, output = process.stdout, prompt = '> ', terminal, historySize } = options;
    super({ input, output, prompt, terminal, historySize });
    this.#prompt = prompt;
    this.useColors = options.useColors ?? Boolean(this.terminal && output.hasColors?.());
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.eval = options.eval ?? evaluate;
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.completer = options.completer ??
      ((line) => native.complete(this, line, (code) => runIn(this.context, new vm.Script(code))));

    this.resetContext();

    this.on('line', (line) => (this.#pending ? this.#typedAhead.push(line) : this.#read(line)));
    this.on('SIGINT', () => this.#interrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('close', () => this.#catchUp());
    this.displayPrompt();
  }

  resetContext() {
    this.context = this.useGlobal ? globalThis : newContext(this.output);
    this.context.require ??= createRequire(path.resolve('<repl>'));
    this.#offer('_', () => this.last);
    this.#offer('_error', () => this.lastError);
    this.declared.clear();
    this.lines = [];
    this.emit('reset', this.context);
  }

  complete(line, callback) {
    if (this.completer.length === 2) this.completer(line, callback);
    else callback(null, this.completer(line));
  }

  // Defines a variable that follows get until the user assigns to it.
  #offer(name, get) {
    const set = (value) => Object.defineProperty(this.context, name, { value, writable: true });
    Object.defineProperty(this.context, name, { configurable: true, get, set });
  }

  #read(line) {
    this.#sawInterrupt = false;
    const [, name, argument] = /^\s*\.([a-z]\w*)(?:\s+(.*))?$/i.exec(line) ?? [];
    try {
      if (this.commands[name]) return this.commands[name].action.call(this, argument?.trim() ?? '');
      if (this.#unfinished || (line.trim() && !name)) return this.submit(`${this.#unfinished}${line}\n`);
      if (name) this.output.write('Invalid REPL keyword\n');
    } catch (thrown) {
      this.#pending = undefined;
      this.reportThrown(thrown);
    }
    return this.displayPrompt();
  }

  submit(code) {
    const token = (this.#pending = {});
    this.eval(code, this.context, `REPL${++this.#count}`, (error, value) => {
      if (this.#pending === token) this.#finish(code, error, value);
    });
  }

  #finish(code, error, value) {
    this.#pending = undefined;
    this.#unfinished = error instanceof Recoverable ? code : '';
    if (!error) {
      this.lines.push(code.trimEnd());
      this.last = value;
      if (value !== undefined || !this.ignoreUndefined) this.output.write(`${this.writer(value)}\n`);
    } else if (!this.#unfinished) {
      this.reportThrown(error);
    }
    this.displayPrompt();
    this.#catchUp();
  }

  // Reads what was typed during an await. The end of the input waits its turn too.
  #catchUp() {
    if (this.#catchingUp) return;
    this.#catchingUp = true;
    while (!this.#pending && this.#typedAhead.length > 0) this.#read(this.#typedAhead.shift());
    this.#catchingUp = false;
    if (this.closed && !this.#pending && !this.#exited) {
      this.#exited = true;
      this.emit('exit');
    }
  }

  #interrupt() {
    const wasIdle = !this.#pending && !this.#unfinished && this.line === '';
    this.clearLine();
    if (wasIdle && this.#sawInterrupt) return this.close();
    this.#sawInterrupt = wasIdle;
    this.#typedAhead = [];
    if (this.#pending) {
      return this.#finish('', errors.error('ERR_SCRIPT_EXECUTION_INTERRUPTED', 'Script execution was interrupted by `SIGINT`'));
    }
    if (wasIdle) this.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.clearBufferedCommand();
    return this.displayPrompt();
  }

  reportThrown(thrown) {
    this.lastError = thrown;
    this.output.write(`Uncaught ${describeThrown(thrown, this.writer)}\n`);
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor) {
    if (this.closed) return;
    super.setPrompt(this.#unfinished ? continuationPrompt : this.#prompt);
    this.prompt(preserveCursor);
  }

  clearBufferedCommand() {
    this.#unfinished = '';
  }

  defineCommand(keyword, command) {
    if (typeof command === 'function') command = { action: command };
    errors.checkFunc(command?.action, 'cmd.action');
    this.commands[keyword] = command;
  }

  // The file has the newest line first. It is read again for each line, since other sessions write it too.
  setupHistory(file, callback) {
    const read = () => fs.readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean);
    const save = ([line]) => {
      try {
        const older = read();
        if (older[0] !== line) fs.writeFileSync(file, [line, ...older].slice(0, this.historySize).join('\n'));
      } catch (error) {
        this.off('history', save);
        this.output.write(`\nHistory will not be saved: ${error.message}`);
      }
    };
    try {
      fs.appendFileSync(file, '', { mode: 0o600 });
      this.history = read().slice(0, this.historySize);
      this.on('history', save);
    } catch (error) {
      this.output.write(`\nHistory will not be saved: ${error.message}\n`);
      this.displayPrompt();
    }
    process.nextTick(() => callback?.(null, this));
  }
}

function main() {
  const { NODE_REPL_HISTORY, NODE_REPL_HISTORY_SIZE } = process.env;
  console.log(`Welcome to gonode ${process.versions.gonode} (Node.js ${process.version}).\nType ".help" for more information.`);
  const historySize = Number(NODE_REPL_HISTORY_SIZE) > 0 ? Number(NODE_REPL_HISTORY_SIZE) : defaultHistorySize;
  const server = new REPLServer({ useGlobal: true, breakEvalOnSigint: true, historySize });
  if (server.terminal && NODE_REPL_HISTORY?.trim() !== '') {
    server.setupHistory(NODE_REPL_HISTORY ?? path.join(require('os').homedir(), '.gonode_repl_history'));
  }
  process.on('uncaughtException', (thrown) => {
    if (process.listenerCount('uncaughtException') > 1) return;
    if (server.terminal) server.output.write('\r\x1b[K');
    server.reportThrown(thrown);
    server.displayPrompt(true);
  });
  server.on('exit', () => {
    if (server.terminal) server.output.write('\n');
    process.exit();
  });
}

const start = (options) => new REPLServer(options);

return { main, exports: { start, writer, REPLServer, REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, isValidSyntax, builtinModules } };
