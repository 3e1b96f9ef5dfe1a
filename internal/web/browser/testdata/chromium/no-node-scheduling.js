// Node's ways of scheduling do not exist, and the global object has its names.
console.log(typeof setImmediate, typeof clearImmediate, typeof globalThis.process?.nextTick);
console.log(self === globalThis, window === globalThis, self instanceof EventTarget);
