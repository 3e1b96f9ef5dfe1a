// Two steps of one codec must never be on the thread pool together.
const assert = require('node:assert');
const zlib = require('node:zlib');

// Node aborts instead.
if (!process.versions.gonode) process.exit();

const gzip = zlib.createGzip();
let refusal;
gzip._transform(Buffer.from('first'), 'buffer', assert.ifError);
gzip._transform(Buffer.from('second'), 'buffer', (error) => { refusal = error; });
assert.match(refusal.message, /while a write is in progress/);
