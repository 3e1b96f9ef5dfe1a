// The deprecated assert.CallTracker. native is the assert module.

class CallTracker {
  #records = new Map();

  constructor() {
    errors.deprecate('DEP0173', 'assert.CallTracker is deprecated.');
  }

  #recordOf(tracked) {
    const record = this.#records.get(tracked);
    if (!record) throw errors.invalidArgValue('tracked', tracked, 'is not a tracked function');
    return record;
  }

  calls(fn = () => {}, expected = 1) {
    if (process._exiting) {
      throw errors.error('ERR_UNAVAILABLE_DURING_EXIT', 'Cannot call function in process exit handler');
    }
    if (typeof fn === 'number') [fn, expected] = [() => {}, fn];
    errors.checkInt(expected, 'expected', 1, 2 ** 32 - 1);

    const record = { name: fn.name || 'calls', expected, calls: [], stack: new Error() };
    const tracked = new Proxy(fn, {
      __proto__: null,
      apply(target, thisArg, args) {
        record.calls.push(Object.freeze({ thisArg, arguments: Object.freeze(args.slice()) }));
        return Reflect.apply(target, thisArg, args);
      },
    });
    this.#records.set(tracked, record);
    return tracked;
  }

  getCalls(tracked) {
    return Object.freeze([...this.#recordOf(tracked).calls]);
  }

  reset(tracked) {
    const records = tracked === undefined ? this.#records.values() : [this.#recordOf(tracked)];
    for (const record of records) record.calls = [];
  }

  report() {
    return [...this.#records.values()]
      .filter(({ calls, expected }) => calls.length !== expected)
      .map(({ name, calls, expected, stack }) => ({
        message: `Expected the ${name} function to be executed ${expected} time(s) ` +
          `but was executed ${calls.length} time(s).`,
        actual: calls.length,
        expected,
        operator: name,
        stack,
      }));
  }

  verify() {
    const details = this.report();
    if (details.length === 0) return;
    const message = details.length === 1
      ? details[0].message
      : 'Functions were not called the expected number of times';
    throw new native.AssertionError({ message, details });
  }
}

return CallTracker;
