const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const constants = require('node:constants');
const crypto = require('node:crypto');
const zlib = require('node:zlib');

assert.strictEqual(constants.SSL_OP_NO_TLSv1, crypto.constants.SSL_OP_NO_TLSv1);
assert.strictEqual(constants.RSA_PKCS1_OAEP_PADDING, 4);
assert.strictEqual(constants.O_RDONLY, 0);
assert.ok(Object.isFrozen(constants));

assert.deepStrictEqual([zlib.GZIP, zlib.Z_FINISH, zlib.ZSTD_e_end, zlib.BROTLI_ENCODE], [3, 4, 2, undefined]);
assert.strictEqual(require('node:perf_hooks').constants.NODE_PERFORMANCE_GC_FLAGS_FORCED, 4);

// On the command line, crypto is the module and not the web's global.
const print = (source) => `${execFileSync(process.execPath, ['-p', source])}`.trim();
assert.strictEqual(print('typeof crypto.createHash + " " + typeof globalThis.crypto.createHash'), 'function undefined');
assert.strictEqual(print('const first = "", crypto = "mine"; crypto'), 'mine');
