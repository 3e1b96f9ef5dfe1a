// The WASI class. The system calls themselves are wazero's, behind what native makes.
const { newSystem } = native;

function descriptor(options, name, fallback) {
  return errors.checkInt(options[name] ?? fallback, `options.${name}`, 0, 2 ** 31 - 1);
}

function entriesOf(options, name) {
  return options[name] === undefined ? [] : Object.entries(errors.checkObject(options[name], `options.${name}`));
}

function exportsOf(instance) {
  errors.checkObject(instance, 'instance');
  return errors.checkObject(instance.exports, 'instance.exports');
}

function checkAbsent(exports, name) {
  if (exports[name] !== undefined) throw errors.invalidArgType(`instance.exports.${name}`, exports[name], 'undefined');
}

// What proc_exit throws to unwind the module.
const exit = Symbol('kExitCode');

class WASI {
  #system;
  #namespace;
  #memory;
  #exitCode = 0;

  constructor(options = {}) {
    errors.checkObject(options, 'options');
    const version = errors.checkString(options.version, 'options.version');
    if (version !== 'preview1' && version !== 'unstable') {
      throw errors.invalidArgValue('options.version', version, 'unsupported WASI version');
    }
    this.#namespace = version === 'preview1' ? 'wasi_snapshot_preview1' : 'wasi_unstable';
    const { args = [], returnOnExit = true } = options;
    errors.checkBool(returnOnExit, 'options.returnOnExit');

    this.#system = newSystem(
      errors.checkArray(args, 'options.args').map(String),
      entriesOf(options, 'env').filter(([, value]) => value !== undefined).flat().map(String),
      entriesOf(options, 'preopens').flat().map(String),
      descriptor(options, 'stdin', 0),
      descriptor(options, 'stdout', 1),
      descriptor(options, 'stderr', 2),
    );
    this.wasiImport = {
      ...this.#system.calls,
      poll_oneoff: (...args) => this.#poll(...args),
      proc_exit: (code) => {
        if (!returnOnExit) process.exit(code);
        this.#exitCode = code;
        throw exit;
      },
    };
  }

  // wazero reports every clock as due and no descriptor as writable, and then waits. Here each
  // read and write blocks, so a descriptor is always ready, and only clocks are left to wazero.
  #poll(subscriptions, events, count, eventCount) {
    const { calls } = this.#system;
    const [subscriptionSize, eventSize, clock] = [48, 32, 0];
    const bytes = new Uint8Array(this.#memory?.buffer ?? 0);
    const view = new DataView(bytes.buffer);
    const fits = (start, size) => start >= 0 && start + size <= bytes.length;
    let ready = 0;
    if (fits(subscriptions, count * subscriptionSize) && fits(events, count * eventSize) && fits(eventCount, 4)) {
      for (let from = subscriptions; from < subscriptions + count * subscriptionSize; from += subscriptionSize) {
        const kind = bytes[from + 8];
        if (kind === clock) continue;
        const to = events + eventSize * ready++;
        const errno = calls.fd_fdstat_get(view.getUint32(from + 16, true), to);
        bytes.fill(0, to, to + eventSize).copyWithin(to, from, from + 8);
        view.setUint16(to + 8, errno, true);
        bytes[to + 10] = kind;
      }
    }
    if (ready === 0) return calls.poll_oneoff(subscriptions, events, count, eventCount);
    view.setUint32(eventCount, ready, true);
    return 0;
  }

  finalizeBindings(instance, { memory = instance?.exports?.memory } = {}) {
    if (this.#memory) throw errors.error('ERR_WASI_ALREADY_STARTED', 'WASI instance has already started');
    exportsOf(instance);
    this.#system.bind(memory);
    this.#memory = memory;
  }

  start(instance) {
    this.finalizeBindings(instance);
    const { _start } = instance.exports;
    errors.checkFunc(_start, 'instance.exports._start');
    checkAbsent(instance.exports, '_initialize');
    try {
      _start();
    } catch (thrown) {
      if (thrown !== exit) throw thrown;
    }
    return this.#exitCode;
  }

  initialize(instance) {
    this.finalizeBindings(instance);
    const { _initialize } = instance.exports;
    checkAbsent(instance.exports, '_start');
    if (_initialize !== undefined) errors.checkFunc(_initialize, 'instance.exports._initialize')();
  }

  getImportObject() {
    return { [this.#namespace]: this.wasiImport };
  }
}

return { WASI };
