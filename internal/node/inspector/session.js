// The Session classes. native offers permit, and what the protocol's methods do.

const EventEmitter = require('events');

const methodNotFound = -32601;
const serverError = -32000;
const refusal = (code, message) => errors.error('ERR_INSPECTOR_COMMAND', `Inspector error ${code}: ${message}`);

// Counting is the thread's, and goes on while any session wants it.
let counting = 0;

// Leaves out what a session did not ask for.
function coarsen(scripts, { callCount, detailed }) {
  for (const each of scripts.flatMap((script) => script.functions)) {
    if (!detailed) Object.assign(each, { isBlockCoverage: false, ranges: each.ranges.slice(0, 1) });
    if (!callCount) each.ranges.forEach((range) => { range.count = Math.min(range.count, 1); });
  }
  return scripts;
}

class Session extends EventEmitter {
  #connected = false;
  #coverage;

  #methods = {
    __proto__: null,
    // Jest enables the debugger for its coverage, and asks nothing more of it.
    'Debugger.enable': () => {},
    'Debugger.disable': () => {},
    'Profiler.enable': () => {},
    'Profiler.disable': () => this.#stopCoverage(),
    'Profiler.stopPreciseCoverage': () => this.#stopCoverage(),
    'Profiler.startPreciseCoverage': (options) => {
      if (!this.#coverage) counting++;
      this.#coverage = { ...options };
      native.startCoverage();
      return { timestamp: process.uptime() };
    },
    'Profiler.takePreciseCoverage': () => {
      if (!this.#coverage) throw refusal(serverError, 'Precise coverage has not been started.');
      return { result: coarsen(native.takeCoverage(), this.#coverage), timestamp: process.uptime() };
    },
    'HeapProfiler.enable': () => {},
    'HeapProfiler.disable': () => {},
    'HeapProfiler.collectGarbage': () => native.collectGarbage(),
    'HeapProfiler.takeHeapSnapshot': () => {
      for (const chunk of native.takeSnapshot()) this.#notify('HeapProfiler.addHeapSnapshotChunk', { chunk });
    },
  };

  connect() {
    if (this.#connected) throw errors.error('ERR_INSPECTOR_ALREADY_CONNECTED', 'The inspector session is already connected');
    native.permit();
    this.#connected = true;
  }

  connectToMainThread() {
    throw errors.unsupported('session.connectToMainThread');
  }

  disconnect() {
    this.#connected = false;
    this.#stopCoverage();
  }

  // As in Node, the callback runs before this returns.
  post(method, params, callback) {
    errors.checkString(method, 'method');
    if (!callback && typeof params === 'function') [params, callback] = [undefined, params];
    if (params) errors.checkObject(params, 'params');
    if (callback) errors.checkFunc(callback, 'callback');
    if (!this.#connected) throw errors.error('ERR_INSPECTOR_NOT_CONNECTED', 'Session is not connected');

    let result;
    try {
      if (!(method in this.#methods)) throw refusal(methodNotFound, `'${method}' wasn't found`);
      result = this.#methods[method](params) ?? {};
    } catch (error) {
      if (error?.code !== 'ERR_INSPECTOR_COMMAND') throw error;
      callback?.(error);
      return;
    }
    callback?.(null, result);
  }

  #notify(method, params) {
    const message = { method, params };
    this.emit(method, message);
    this.emit('inspectorNotification', message);
  }

  #stopCoverage() {
    if (this.#coverage && --counting === 0) native.stopCoverage();
    this.#coverage = undefined;
  }
}

const PromiseSession = ((Base) => class Session extends Base {
  post(method, params) {
    return new Promise((resolve, reject) => {
      super.post(method, params, (error, result) => (error ? reject(error) : resolve(result)));
    });
  }
})(Session);

return { Session, PromiseSession };
