// What is built on first use is plain data all the same, since mocking libraries go by descriptors.
const assert = require('node:assert');
const crypto = require('node:crypto');
const zlib = require('node:zlib');

for (const [holder, name] of [[globalThis, 'setInterval'], [globalThis, 'URL'], [crypto, 'createHash'], [zlib, 'Gzip'], [Intl, 'Locale']]) {
  const { value, writable, configurable } = Object.getOwnPropertyDescriptor(holder, name);
  assert.deepStrictEqual([typeof value, writable, configurable], ['function', true, true], name);
}

globalThis.Headers = 1;
Object.defineProperty(crypto, 'pbkdf2', { value: 2 });
Object.defineProperty(crypto, 'scrypt', { enumerable: false });
assert.deepStrictEqual(Object.getOwnPropertyDescriptor(globalThis, 'Headers'), { value: 1, writable: true, enumerable: false, configurable: true });
assert.deepStrictEqual(Object.getOwnPropertyDescriptor(crypto, 'pbkdf2'), { value: 2, writable: true, enumerable: true, configurable: true });
assert.strictEqual(typeof crypto.scrypt, 'function');
assert.ok(delete globalThis.WebSocket && typeof WebSocket === 'undefined');
