// A folder that is removed at exit.
const fs = require('node:fs');
const dir = fs.mkdtempSync(require('node:os').tmpdir() + '/bench-');
process.on('exit', () => fs.rmSync(dir, { recursive: true }));
module.exports = dir;
