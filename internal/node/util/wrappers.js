// The functions of util that wrap other functions. native makes the wrapper of promisify.

const customPromisified = Symbol.for('nodejs.util.promisify.custom');
// A function lists names under this key to resolve with all its callback's results.
const resultNames = Symbol.for('nodejs.util.promisify.customArgs');

function markPromisified(fn) {
  return Object.defineProperty(fn, customPromisified, { __proto__: null, value: fn, configurable: true });
}

// Gives a wrapper the own properties of what it wraps.
function imitate(wrapper, original) {
  for (const key of Reflect.ownKeys(original)) {
    Reflect.defineProperty(wrapper, key, { __proto__: null, ...Object.getOwnPropertyDescriptor(original, key) });
  }
  return wrapper;
}

function promisify(original) {
  errors.checkFunc(original, 'original');
  if (original[customPromisified]) {
    return markPromisified(errors.checkFunc(original[customPromisified], 'util.promisify.custom'));
  }

  const promisified = native(original, original[resultNames]);
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return imitate(markPromisified(promisified), original);
}
promisify.custom = customPromisified;

function callbackifyOnRejected(reason, callback) {
  if (reason) return callback(reason);
  const error = errors.error('ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value');
  error.reason = reason;
  return callback(error);
}

function callbackify(original) {
  errors.checkFunc(original, 'original');
  function callbackified(...args) {
    const callback = errors.checkFunc(args.pop(), 'last argument').bind(this);
    // The callback runs in a tick, so that what it throws is not a rejection.
    Reflect.apply(original, this, args).then(
      (result) => process.nextTick(callback, null, result),
      (reason) => process.nextTick(callbackifyOnRejected, reason, callback),
    );
  }
  const { name, length } = imitate(callbackified, original);
  if (typeof name === 'string') Object.defineProperty(callbackified, 'name', { value: `${name}Callbackified` });
  if (typeof length === 'number') Object.defineProperty(callbackified, 'length', { value: length + 1 });
  return callbackified;
}

const warnedCodes = new Set();

function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) errors.checkString(code, 'code');
  let warned = false;
  function deprecated(...args) {
    if (!warned && !process.noDeprecation) {
      warned = true;
      if (!warnedCodes.has(code)) process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      if (code !== undefined) warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }
  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
    Object.defineProperty(deprecated, 'length', { value: fn.length });
  }
  return deprecated;
}

async function aborted(signal, resource) {
  if (signal === undefined) throw errors.invalidArgType('signal', signal, 'AbortSignal');
  errors.checkSignal(signal, 'signal');
  if (Object(resource) !== resource) throw errors.invalidArgType('resource', resource, 'Object');
  if (signal.aborted) return undefined;
  return new Promise((resolve) => require('events').addAbortListener(signal, resolve));
}

function _extend(target, source) {
  if (typeof source !== 'object' || source === null) return target;
  // The order shows in the headers that http-proxy forwards.
  for (const key of Object.keys(source).reverse()) target[key] = source[key];
  return target;
}

return {
  promisify,
  callbackify,
  deprecate,
  aborted,
  // There are no other threads to transfer to, so any signal will do.
  isArray: deprecate(Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.', 'DEP0044'),
  _extend: deprecate(_extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
};
