// The MockTracker class: mock.fn, mock.method, mock.getter, mock.setter, mock.property and mock.module.

const isOptions = (value) => typeof value === 'object' && value !== null;

class MockFunctionContext {
  #calls = [];
  #once = new Map();
  #implementation;
  #original;
  #times;
  #uninstall;

  constructor(original, implementation, times, uninstall) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times === Infinity ? times : errors.checkInt(times, 'options.times', 1);
    this.#uninstall = uninstall;
  }

  get calls() { return [...this.#calls]; }
  callCount() { return this.#calls.length; }
  resetCalls() { this.#calls = []; }

  mockImplementation(implementation) {
    this.#implementation = errors.checkFunc(implementation, 'implementation');
  }

  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    errors.checkFunc(implementation, 'implementation');
    this.#once.set(errors.checkInt(onCall, 'onCall', this.#calls.length), implementation);
  }

  restore() {
    if (this.#uninstall) this.#uninstall();
    else this.#implementation = this.#original;
  }

  #record(call, run) {
    const index = this.#calls.length;
    const implementation = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();

    const record = { error: undefined, result: undefined, stack: new Error(), target: undefined, this: undefined, ...call };
    try {
      record.result = run(implementation);
      if (record.target) record.this = record.result;
      return record.result;
    } catch (error) {
      record.error = error;
      throw error;
    } finally {
      this.#calls.push(record);
    }
  }

  // A trap's args are goja's own stack, so they are copied to be kept.
  static proxy(context) {
    return new Proxy(context.#original, {
      apply: (_, self, args) =>
        context.#record({ arguments: [...args], this: self }, (fn) => Reflect.apply(fn, self, args)),
      construct: (target, args, newTarget) =>
        context.#record({ arguments: [...args], target }, (fn) => Reflect.construct(fn, args, newTarget)),
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }
}

class MockPropertyContext {
  #accesses = [];
  #once = new Map();
  #object;
  #name;
  #descriptor;
  #value;

  constructor(object, name, value) {
    this.#descriptor = Object.getOwnPropertyDescriptor(object, name);
    if (!this.#descriptor) throw errors.invalidArgValue('propertyName', name, 'is not a property of the object');
    this.#object = object;
    this.#name = name;
    this.#value = value;
    const { configurable, enumerable } = this.#descriptor;
    const get = () => this.#record('get', this.#value);
    Object.defineProperty(object, name, { configurable, enumerable, get, set: this.mockImplementation.bind(this) });
  }

  get accesses() { return [...this.#accesses]; }
  accessCount() { return this.#accesses.length; }
  resetAccesses() { this.#accesses = []; }
  restore() { Object.defineProperty(this.#object, this.#name, this.#descriptor); }

  mockImplementation(value) {
    if (!this.#descriptor.writable) throw errors.invalidArgValue('propertyName', this.#name, 'cannot be set');
    this.#value = this.#record('set', value);
  }

  mockImplementationOnce(value, onAccess = this.#accesses.length) {
    this.#once.set(errors.checkInt(onAccess, 'onAccess', this.#accesses.length), value);
  }

  #record(type, usual) {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push({ type, value, stack: new Error() });
    return value;
  }
}

function findDescriptor(object, name) {
  for (let holder = object; holder; holder = Object.getPrototypeOf(holder)) {
    if (Object.hasOwn(holder, name)) {
      const descriptor = Object.getOwnPropertyDescriptor(holder, name);
      // Built-in modules create some exports on first use, behind one shared accessor.
      const isLazy = descriptor.get && descriptor.get === descriptor.set;
      return isLazy ? { value: holder[name], writable: true, enumerable: descriptor.enumerable } : descriptor;
    }
  }
  return undefined;
}

return class MockTracker {
  #contexts = [];
  #timers;

  #create(original, implementation, { times = Infinity }, uninstall) {
    errors.checkFunc(implementation, 'implementation');
    const context = new MockFunctionContext(original, implementation, times, uninstall);
    this.#contexts.push(context);
    return MockFunctionContext.proxy(context);
  }

  fn(...args) {
    const options = isOptions(args.at(-1)) ? args.pop() : {};
    const [original = function () {}, implementation = original] = args;
    return this.#create(errors.checkFunc(original, 'original'), implementation, options);
  }

  method(object, name, ...args) {
    const options = isOptions(args.at(-1)) ? args.pop() : {};
    if (typeof object !== 'function') errors.checkObject(object, 'object');
    if (options.getter && options.setter) {
      throw errors.invalidArgValue('options.setter', options.setter, "cannot be used with 'options.getter'");
    }
    const descriptor = findDescriptor(object, name);
    const slot = (options.getter && 'get') || (options.setter && 'set') || 'value';
    const original = descriptor?.[slot];
    if (typeof original !== 'function') throw errors.invalidArgValue('methodName', original, 'must be a method');

    const install = (fn) => Object.defineProperty(object, name, { ...descriptor, [slot]: fn });
    const mocked = this.#create(original, args[0] ?? original, options, () => install(original));
    descriptor.configurable ??= true;
    install(mocked);
    return mocked;
  }

  getter(object, name, ...args) {
    const options = isOptions(args.at(-1)) ? args.pop() : {};
    return this.method(object, name, args[0], { ...options, getter: true });
  }

  setter(object, name, ...args) {
    const options = isOptions(args.at(-1)) ? args.pop() : {};
    return this.method(object, name, args[0], { ...options, setter: true });
  }

  property(object, name, ...args) {
    errors.checkObject(object, 'object');
    if (typeof name !== 'string' && typeof name !== 'symbol') throw errors.invalidArgType('propertyName', name, 'string', 'symbol');
    const context = new MockPropertyContext(object, name, args.length > 0 ? args[0] : object[name]);
    this.#contexts.push(context);
    return new Proxy(object, { get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)) });
  }

  module(specifier, options) {
    const context = native.mockModule(specifier, options);
    this.#contexts.push(context);
    return context;
  }

  get timers() {
    return (this.#timers ??= new native.MockTimers());
  }

  restoreAll() {
    for (const context of [...this.#contexts].reverse()) context.restore();
  }

  reset() {
    this.restoreAll();
    this.#timers?.reset();
    this.#contexts = [];
  }
};
