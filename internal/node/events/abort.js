// AbortController and AbortSignal.
const { Event, EventTarget, defineHandler, defineInterface, describe, dispatchTrusted, invalidThis, targetState } = native;
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const INTERNAL = Symbol('internal');

function abortReason() {
  return new DOMException('This operation was aborted', 'AbortError');
}

function stateOf(signal) {
  if (!(signal instanceof AbortSignal)) throw invalidThis('AbortSignal');
  return targetState(signal);
}

function abort(signal, reason) {
  if (stateOf(signal).aborted) return;
  // Every dependent signal reads as aborted before any listener runs.
  const dependents = [...stateOf(signal).dependents ?? []].map((ref) => ref.deref());
  const signals = [signal, ...dependents].filter((each) => each && !stateOf(each).aborted);
  for (const each of signals) Object.assign(stateOf(each), { aborted: true, reason, dependents: undefined });
  for (const each of signals) {
    dispatchTrusted(each, new Event('abort'));
    for (const source of stateOf(each).sources ?? []) stateOf(source).listened?.delete(each);
  }
}

// A long-lived source holds its dependents weakly, unless they have listeners.
function follow(signal, sources) {
  const ref = new WeakRef(signal);
  for (const source of sources) {
    const state = stateOf(source);
    state.dependents ??= new Set();
    state.listened ??= new Set();
    if (state.dependents.size >= (state.sweepAt ?? 64)) {
      for (const other of state.dependents) {
        if (other.deref()?.aborted !== false) state.dependents.delete(other);
      }
      state.sweepAt = 2 * state.dependents.size + 64;
    }
    state.dependents.add(ref);
  }
  Object.assign(stateOf(signal), {
    sources,
    changed(type, count) {
      if (type !== 'abort') return;
      for (const source of sources) stateOf(source).listened[count > 0 ? 'add' : 'delete'](signal);
    },
  });
}

class AbortSignal extends EventTarget {
  constructor(key = undefined) {
    if (key !== INTERNAL) throw errors.typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
    super();
    targetState(this).maxListeners = 0;
  }

  get aborted() { return stateOf(this).aborted === true; }
  get reason() { return stateOf(this).reason; }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  [INSPECT](depth, options, inspect) {
    return depth < 0 ? '[AbortSignal]' : describe(this, { aborted: this.aborted }, depth, options, inspect);
  }

  static abort(reason = abortReason()) {
    const signal = new AbortSignal(INTERNAL);
    Object.assign(stateOf(signal), { aborted: true, reason });
    return signal;
  }

  static timeout(delay) {
    errors.checkInt(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(INTERNAL);
    const expire = () => abort(signal, new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
    require('timers').setTimeout(expire, delay).unref();
    return signal;
  }

  static any(signals) {
    if (typeof signals?.[Symbol.iterator] !== 'function' || typeof signals === 'string') {
      throw errors.typeError('ERR_INVALID_ARG_TYPE', 'signals can not be converted to sequence.');
    }
    const inputs = [...signals];
    inputs.forEach((input, index) => {
      if (!(input instanceof AbortSignal)) throw errors.invalidArgType(`signals[${index}]`, input, 'AbortSignal');
    });
    const first = inputs.find((input) => input.aborted);
    if (first) return AbortSignal.abort(first.reason);
    const signal = new AbortSignal(INTERNAL);
    follow(signal, [...new Set(inputs.flatMap((input) => stateOf(input).sources ?? input))]);
    return signal;
  }
}

class AbortController {
  #signal;

  get signal() {
    return this.#signal ??= new AbortSignal(INTERNAL);
  }

  abort(reason = abortReason()) {
    abort(this.#signal ??= new AbortSignal(INTERNAL), reason);
  }

  [INSPECT](depth, options, inspect) {
    return describe(this, { signal: this.signal }, depth, options, inspect);
  }
}

[AbortSignal, AbortController].forEach(defineInterface);
defineHandler(AbortSignal.prototype, 'abort');

return { AbortController, AbortSignal };
