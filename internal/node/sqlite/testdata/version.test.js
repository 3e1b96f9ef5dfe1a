const assert = require('node:assert');
const { DatabaseSync } = require('node:sqlite');

const { version } = new DatabaseSync(':memory:').prepare('SELECT sqlite_version() AS version').get();
assert.match(process.versions.sqlite, /^3\.\d+\.\d+$/);
// Node may be linked with a newer library than it was built with.
if (process.versions.gonode) assert.strictEqual(process.versions.sqlite, version);
