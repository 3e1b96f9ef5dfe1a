// The Web Locks API. native offers request, release and query, on the table that all threads share.

const { AsyncResource } = require('async_hooks');

const permission = Symbol('constructing');
// What to do when a claim is granted or stolen, by its number.
const claims = new Map();
let lastNumber = 0;

function checkPermission(given) {
  if (given !== permission) throw errors.typeError('ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

class Lock {
  #name;
  #mode;

  constructor(given, name, mode) {
    checkPermission(given);
    this.#name = name;
    this.#mode = mode;
  }

  get name() { return this.#name; }
  get mode() { return this.#mode; }
}

function checkRequest(name, { mode, ifAvailable, steal, signal }) {
  const refuse = (message) => { throw new DOMException(message, 'NotSupportedError'); };
  if (mode !== 'exclusive' && mode !== 'shared') {
    throw errors.typeError('ERR_INVALID_ARG_VALUE', `mode value '${mode}' is not a valid enum value of type LockMode.`);
  }
  errors.checkSignal(signal, 'options.signal')?.throwIfAborted();
  if (name.startsWith('-')) refuse('Lock name may not start with hyphen');
  if (steal && ifAvailable) refuse('ifAvailable and steal are mutually exclusive');
  if (steal && mode === 'shared') refuse('mode: "shared" and steal are mutually exclusive');
  if (signal && (steal || ifAvailable)) refuse('signal cannot be used with steal or ifAvailable');
}

function claim(name, { mode, ifAvailable, steal, signal }, callback) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const number = ++lastNumber;
  const release = () => claims.delete(number) && native.release(number);

  function abandon() {
    release();
    reject(signal.reason);
  }

  const hold = AsyncResource.bind(async (lock) => {
    signal?.removeEventListener('abort', abandon);
    try {
      resolve(await callback(lock));
    } catch (error) {
      reject(error);
    } finally {
      release();
    }
  });

  claims.set(number, (granted) => {
    if (granted) hold(new Lock(permission, name, mode));
    else reject(new DOMException('The operation was aborted', 'AbortError'));
  });
  if (native.request(number, name, mode === 'shared', (steal && 'steal') || (ifAvailable ? 'give up' : 'wait'))) deliver(number, true);
  else if (ifAvailable) hold(null);
  else signal?.addEventListener('abort', abandon, { once: true });
  return promise;
}

function deliver(number, granted) {
  claims.get(number)?.(granted);
}

class LockManager {
  constructor(given) {
    checkPermission(given);
  }

  async request(name, options, callback = undefined) {
    if (callback === undefined) [options, callback] = [undefined, options];
    errors.checkFunc(callback, 'callback');
    const { mode = 'exclusive', ifAvailable, steal, signal } = errors.checkObject(options ?? {}, 'options');
    const request = [`${name}`, { mode, ifAvailable, steal, signal }];
    checkRequest(...request);
    return claim(...request, callback);
  }

  async query() {
    return native.query();
  }
}

for (const { name, prototype } of [Lock, LockManager]) {
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
}

return { locks: new LockManager(permission), deliver };
