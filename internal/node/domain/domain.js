const EventEmitter = require('events');
const { AsyncLocalStorage } = require('async_hooks');

// Holds the domains that have been entered, innermost last.
const entered = new AsyncLocalStorage();
const stack = () => entered.getStore() ?? [];
const active = () => stack().at(-1) ?? null;

function setDomain(target, domain) {
  Object.defineProperty(target, 'domain', { value: domain, writable: true, configurable: true });
}

function annotate(error, domain, fields) {
  if (Object(error) === error && Object.isExtensible(error)) setDomain(Object.assign(error, fields), domain);
  return error;
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    entered.enterWith([...stack(), this]);
  }

  exit() {
    const index = stack().lastIndexOf(this);
    if (index >= 0) entered.enterWith(stack().slice(0, index));
  }

  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    setDomain(emitter, this);
    this.members.push(emitter);
  }

  remove(emitter) {
    emitter.domain = null;
    this.members = this.members.filter((member) => member !== emitter);
  }

  run(callback, ...args) {
    return this.bind(callback).apply(this, args);
  }

  bind(callback) {
    const domain = this;
    function runBound(...args) {
      domain.enter();
      // A throw leaves the domain entered, so that it gets the exception.
      const result = callback.apply(this, args);
      domain.exit();
      return result;
    }
    setDomain(runBound, domain);
    return runBound;
  }

  intercept(callback) {
    const domain = this;
    const bound = this.bind(callback);
    return function runIntercepted(error, ...args) {
      if (!(error instanceof Error)) return bound.apply(this, args);
      domain.emit('error', annotate(error, domain, { domainBound: callback, domainThrown: false }));
      return undefined;
    };
  }
}

// Gives an exception to the innermost domain that listens. What that throws goes further out.
function deliver(error, domains) {
  const index = domains.findLastIndex((domain) => domain.listenerCount('error') > 0);
  if (index < 0) throw error;
  const outer = domains.slice(0, index);
  entered.enterWith(outer);
  try {
    domains[index].emit('error', annotate(error, domains[index], { domainThrown: true }));
  } catch (next) {
    deliver(next, outer);
  }
}

process.on('uncaughtExceptionMonitor', () => {
  const domains = stack();
  if (process.hasUncaughtExceptionCaptureCallback() || !domains.some((domain) => domain.listenerCount('error') > 0)) return;
  process.setUncaughtExceptionCaptureCallback((error) => {
    process.setUncaughtExceptionCaptureCallback(null);
    deliver(error, domains);
  });
});

const { emit } = EventEmitter.prototype;
EventEmitter.prototype.emit = function(...args) {
  const { domain } = this;
  if (!(domain instanceof Domain) || this === process) return emit.apply(this, args);
  if (args[0] !== 'error' || this.listenerCount('error') > 0) return domain.bind(emit).apply(this, args);
  const error = args[1] ?? errors.error('ERR_UNHANDLED_ERROR', 'Unhandled error.');
  domain.emit('error', annotate(error, domain, { domainEmitter: this, domainThrown: false }));
  return false;
};

Object.defineProperty(process, 'domain', { get: active, set() {}, enumerable: true, configurable: true });

const create = () => new Domain();
return { Domain, create, createDomain: create, get active() { return active(); } };
