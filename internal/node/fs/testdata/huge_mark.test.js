// A high-water mark that stands for "no limit" must not become the size of each read.
const assert = require('node:assert');
const fs = require('node:fs');
const { mustCallAtLeast } = require('../../../../testdata/must_call.js');

const read = (fd, buffer, ...rest) => {
  assert.ok(buffer.length < 2 ** 20);
  fs.read(fd, buffer, ...rest);
};
// Node fails to allocate the buffer.
if (process.versions.gonode) fs.createReadStream(__filename, { highWaterMark: 2 ** 40, fs: { ...fs, read: mustCallAtLeast(read) } }).resume();
