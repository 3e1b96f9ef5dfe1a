// Runs tests as a tree. native offers flag, caller and the other scripts.

const { AsyncLocalStorage } = require('async_hooks');
// Taken now, since tests replace the globals.
const { setTimeout, clearTimeout } = require('timers');

const running = new AsyncLocalStorage();
const hookNames = ['before', 'after', 'beforeEach', 'afterEach'];

function patternsOf(flag) {
  return native.flag(flag).map((text) => {
    const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
    return new RegExp(source, flags);
  });
}

const wanted = patternsOf('test-name-pattern');
const unwanted = patternsOf('test-skip-pattern');
const onlyRequired = native.flag('test-only').length > 0;
const replayed = native.flag('replay').length > 0;
const defaultTimeout = Number(native.flag('test-timeout').at(-1)) || Infinity;

function failure(message, failureType) {
  return Object.assign(errors.error('ERR_TEST_FAILURE', message), { failureType, stack: message });
}

// The checks that assert.register has added to t.assert.
const customChecks = new Map();

// Reads the expectFailure option: a reason, what assert.throws takes, or both as { label, match }.
function readExpectation(option) {
  if (!option) return undefined;
  if (option === true || typeof option === 'string') return { label: option };
  const isPair = Object.getPrototypeOf(option) === Object.prototype && Object.keys(option).every((key) => key === 'label' || key === 'match');
  if (isPair && Object.keys(option).length === 0) throw errors.invalidArgValue('options.expectFailure', option, 'must not be an empty object');
  return isPair ? { label: option.label ?? true, match: option.match } : { label: true, match: option };
}

// Calls a test or hook, which may take a callback or return a promise.
function invoke(fn, context) {
  if (fn.length < 2) return fn.call(context, context);
  return new Promise((resolve, reject) => {
    const result = fn.call(context, context, (error) => (error ? reject(error) : queueMicrotask(resolve)));
    if (result instanceof Promise) {
      reject(failure('passed a callback but also returned a Promise', 'callbackAndPromisePresent'));
    }
  });
}

let lastId = 0;

class Test {
  id = ++lastId;
  children = [];
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  diagnostics = [];
  failed = false;
  finished = false;
  assertions = 0;
  #controller;
  #active = 0;
  #waiting = [];
  #stop = () => {};
  #prepared;

  constructor(parent, name, options, fn, isSuite) {
    const { timeout = parent?.timeout ?? defaultTimeout, concurrency = parent?.concurrency ?? 1, plan, signal } = options;
    if (timeout !== Infinity) errors.checkInt(timeout, 'options.timeout', 0, 2 ** 31 - 1);
    if (typeof concurrency !== 'boolean' && concurrency !== Infinity) errors.checkInt(concurrency, 'options.concurrency', 1);
    Object.assign(this, { parent, name, fn, isSuite, timeout, plan, skip: options.skip, todo: options.todo, only: options.only });
    this.concurrency = concurrency === true ? Infinity : concurrency || 1;
    this.expectation = readExpectation(options.expectFailure) ?? parent?.expectation;
    this.outerSignal = errors.checkSignal(signal, 'options.signal');
    this.depth = parent ? parent.depth + 1 : -1;
    this.location = parent ? native.caller() : undefined;
    this.context = new TestContext(this);
  }

  get signal() {
    return (this.#controller ??= new AbortController()).signal;
  }

  #matches(patterns) {
    if (!this.parent || patterns.length === 0) return false;
    const names = [this.name, this.context.fullName.replaceAll(' > ', ' ')];
    return patterns.some((pattern) => names.some((name) => name.search(pattern) >= 0)) || this.parent.#matches(patterns);
  }

  get #holdsOnly() {
    return this.only || this.children.some((child) => child.#holdsOnly);
  }

  // Whether the command line leaves this test out. A suite must have been built.
  get #excluded() {
    const { parent } = this;
    if (this.#matches(unwanted)) return true;
    const onlyApplies = !parent.parent || parent.runOnly || (parent.isSuite && parent.children.some((child) => child.#holdsOnly));
    if (onlyRequired && onlyApplies && !this.#holdsOnly) return true;
    if (wanted.length === 0 || this.#matches(wanted)) return false;
    return !this.failed && this.children.every((child) => child.#excluded);
  }

  fail(error, cancelled = false) {
    if (!this.failed) Object.assign(this, { failed: true, error, cancelled });
  }

  // Ends the test without waiting for its function.
  interrupt(error, cancelled) {
    if (this.finished) return;
    this.fail(error, cancelled);
    this.#stop();
    for (const child of this.children) {
      child.interrupt(failure('test did not finish before its parent and was cancelled', 'cancelledByParent'), true);
    }
  }

  add(name, options, fn, isSuite) {
    if (this.finished) {
      const late = () => { throw failure('test could not be started because its parent finished', 'parentAlreadyFinished'); };
      return root().add(name, {}, late, false);
    }
    const child = new Test(this, name, options, fn, isSuite);
    this.children.push(child);
    if (isSuite && !child.skip) child.built = child.#build();
    // A suite's tests wait until the suite runs. Those of the file wait for it to load.
    if (this.isSuite && !this.open) return Promise.resolve();
    return (child.done = this.parent ? this.#schedule(child) : Promise.resolve().then(() => this.#schedule(child)));
  }

  async #build() {
    try {
      await running.run(this, () => this.fn.call(this.context, this.context));
    } catch (error) {
      this.fail(error);
    }
  }

  async #schedule(child) {
    if (this.#active < this.concurrency) this.#active++;
    else await new Promise((resolve) => this.#waiting.push(resolve));
    await running.run(child, () => child.#run());
    const next = this.#waiting.shift();
    if (next) next();
    else this.#active--;
  }

  async runHooks(hooks, context) {
    for (const hook of hooks) await invoke(hook, context);
  }

  // Runs the before hooks that have not run yet. It returns nothing if there never were any.
  #prepare() {
    const hooks = this.hooks.before.splice(0);
    if (hooks.length > 0) {
      this.#prepared = Promise.resolve(this.#prepared).then(() => this.runHooks(hooks, this.context));
    }
    return this.#prepared;
  }

  #inherited(name) {
    if (!this.parent || this.isSuite) return [];
    const hooks = [];
    for (let test = this.parent; test; test = test.parent) {
      if (name === 'beforeEach') hooks.unshift(...test.hooks[name]);
      else hooks.push(...test.hooks[name]);
    }
    return hooks;
  }

  async #body() {
    const prepared = this.parent.#prepare();
    if (prepared) await prepared;
    const beforeEach = this.#inherited('beforeEach');
    if (beforeEach.length > 0) await this.runHooks(beforeEach, this.context);

    if (this.isSuite) {
      await this.built;
      if (this.failed) return;
      await this.#prepare();
      this.open = true;
      for (const child of this.children) child.done = this.#schedule(child);
    } else {
      await invoke(this.fn, this.context);
    }
    for (const child of this.children) await child.done;
    if (this.plan !== undefined && this.plan !== this.assertions) {
      throw failure(`plan expected ${this.plan} assertions but received ${this.assertions}`, 'testCodeFailure');
    }
  }

  async #run() {
    if (onlyRequired || wanted.length > 0 || unwanted.length > 0) {
      await this.built;
      this.finished = this.omitted = this.#excluded;
      if (this.omitted) return;
    }
    if (replayed) native.reporter.reportProgress(this);
    const start = process.hrtime.bigint();
    if (this.outerSignal?.aborted) this.fail(errors.abortError(this.outerSignal.reason), true);
    if (!this.skip && !this.cancelled) await this.#runGuarded();
    const failures = this.children.filter((child) => child.failed && !child.todo).length;
    if (failures > 0) this.fail(failure(`${failures} subtest${failures > 1 ? 's' : ''} failed`, 'subtestsFailed'));
    if (this.expectation && !this.skip && !this.cancelled) this.#invertOutcome();

    this.finished = true;
    this.#controller?.abort();
    this.mock?.reset();
    this.duration = Number(process.hrtime.bigint() - start) / 1e6;
    if (this.failed && !this.todo) process.exitCode = 1;
    if (replayed) native.reporter.reportProgress(this);
    if (this.depth === 0) native.reporter.report(this);
  }

  #invertOutcome() {
    const { failed, error, expectation: { match } } = this;
    if (failed && error?.failureType === 'subtestsFailed' && this.isSuite) return; // Its tests were inverted already.
    Object.assign(this, { failed: false, error: undefined });
    try {
      if (!failed) throw failure('test was expected to fail but passed', 'expectedFailure');
      if (match !== undefined) require('assert').throws(() => { throw error; }, match);
    } catch (mismatch) {
      this.fail(mismatch);
    }
  }

  async #runGuarded() {
    const timedOut = () => this.interrupt(failure(`test timed out after ${this.timeout}ms`, 'testTimeoutFailure'), true);
    const aborted = () => this.interrupt(errors.abortError(this.outerSignal.reason), true);
    const timer = this.timeout === Infinity || this.isSuite ? undefined : setTimeout(timedOut, this.timeout).unref();
    this.outerSignal?.addEventListener('abort', aborted);
    await this.#untilStopped(() => this.#body());
    clearTimeout(timer);
    this.outerSignal?.removeEventListener('abort', aborted);
    if (this.failed) this.interrupt();
    for (const child of this.children) await child.done;

    for (const hook of [...this.#inherited('afterEach'), ...this.hooks.after]) {
      await this.#untilStopped(async () => invoke(hook, this.context));
    }
  }

  #untilStopped(step) {
    return new Promise((resolve) => {
      this.#stop = resolve;
      step().then(resolve, (error) => resolve(this.fail(error)));
    });
  }
}

class TestContext {
  #test;
  #assert;

  constructor(test) {
    this.#test = test;
  }

  get name() { return this.#test.name; }
  get signal() { return this.#test.signal; }
  get error() { return this.#test.error ?? null; }
  get passed() { return !this.#test.failed; }
  get filePath() { return process.argv[1]; }
  get mock() { return (this.#test.mock ??= new native.MockTracker()); }

  get fullName() {
    const { parent, name } = this.#test;
    return parent?.parent ? `${parent.context.fullName} > ${name}` : name;
  }

  get assert() {
    if (this.#assert) return this.#assert;
    const assert = require('assert');
    const names = Object.keys(assert).filter((name) => /^[a-z]/.test(name) && name !== 'strict');
    const checks = [
      ...names.map((name) => [name, (...args) => assert[name](...args)]),
      ...['snapshot', 'fileSnapshot'].map((name) => [name, (...args) => native.snapshots[name](this, ...args)]),
      ...[...customChecks].map(([name, check]) => [name, check.bind(this)]),
    ];
    return (this.#assert = Object.fromEntries(checks.map(([name, check]) => [name, (...args) => {
      this.#test.assertions++;
      return check(...args);
    }])));
  }

  diagnostic(message) { this.#test.diagnostics.push(message); }
  plan(count) { this.#test.plan = errors.checkInt(count, 'count', 0); }
  runOnly(required) { this.#test.runOnly = Boolean(required); }
  skip(reason) { this.#test.skip = reason || true; }
  todo(reason) { this.#test.todo = reason || true; }

  test(...args) {
    this.#test.assertions++;
    return this.#test.add(...readArguments(args, {}), false);
  }

  async waitFor(condition, { interval = 50, timeout = 1000 } = {}) {
    errors.checkFunc(condition, 'condition');
    for (const deadline = performance.now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, interval))) {
      try {
        return await condition();
      } catch (cause) {
        if (performance.now() >= deadline) throw new Error('waitFor() timed out', { cause });
      }
    }
  }

  static {
    for (const name of hookNames) {
      this.prototype[name] = function addHook(fn) {
        this.#test.hooks[name].push(errors.checkFunc(fn, 'fn'));
      };
    }
  }
}

// Sorts out ([name][, options][, fn]).
function readArguments(args, overrides) {
  const fn = args.find((arg) => typeof arg === 'function') ?? (() => {});
  const options = args.find((arg) => typeof arg === 'object' && arg !== null);
  const name = (typeof args[0] === 'string' && args[0]) || options?.name || (args.includes(fn) && fn.name);
  return [name || '<anonymous>', { ...options, ...overrides }, fn];
}

let rootTest;

function root() {
  if (rootTest) return rootTest;
  rootTest = new Test(null, '<root>', {}, null, false);

  const blame = (error) => {
    const test = running.getStore();
    if (test?.parent && !test.finished) return test.interrupt(error, false);
    process.exitCode = 1;
    return native.reporter.reportStray(test, error);
  };
  process.on('uncaughtException', blame);
  process.on('unhandledRejection', blame);

  // The last hooks often close what keeps the loop alive, so they cannot wait for beforeExit.
  const finish = async () => {
    for (const child of rootTest.children) await child.done;
    await rootTest.runHooks(rootTest.hooks.after.splice(0), rootTest.context);
    if (native.flag('test-force-exit').length > 0) process.exit();
  };
  require('timers').setImmediate(finish);
  process.on('beforeExit', () => {
    const stuck = rootTest.children.find((child) => !child.finished);
    stuck?.interrupt(failure('Promise resolution is still pending but the event loop has already resolved'), true);
    if (stuck || rootTest.hooks.after.length > 0) require('timers').setImmediate(finish);
    else if (native.reporter.needsLoop) native.reporter.summarize();
  });
  process.on('exit', () => native.reporter.summarize());
  return rootTest;
}

function current() {
  return running.getStore() ?? root();
}

function declarer(isSuite) {
  const declare = (overrides) => (...args) => current().add(...readArguments(args, overrides), isSuite);
  const shorthands = ['expectFailure', 'skip', 'todo', 'only'].map((option) => [option, declare({ [option]: true })]);
  return Object.assign(declare({}), Object.fromEntries(shorthands));
}

const test = declarer(false);
const suite = declarer(true);
Object.assign(test, { test, it: test, suite, describe: suite, run: (options) => native.run(options) });
for (const name of hookNames) test[name] = (fn) => current().context[name](fn);

test.assert = {
  register(name, check) {
    customChecks.set(errors.checkString(name, 'name'), errors.checkFunc(check, 'fn'));
  },
};

Object.defineProperty(test, 'snapshot', { enumerable: true, get: () => native.snapshots.settings });

let mock;
return Object.defineProperty(test, 'mock', { enumerable: true, get: () => (mock ??= new native.MockTracker()) });
