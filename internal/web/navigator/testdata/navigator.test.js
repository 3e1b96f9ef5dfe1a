const assert = require('node:assert');

assert.ok(navigator instanceof Navigator);
assert.ok(navigator.hardwareConcurrency >= 1);
assert.strictEqual(navigator.userAgent, `Node.js/${parseInt(process.versions.node, 10)}`);
assert.throws(() => new Navigator(), { code: 'ERR_ILLEGAL_CONSTRUCTOR' });
