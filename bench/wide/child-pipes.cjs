// Blocking commands, then 128 MB through cat.
const { execSync, spawn } = require('node:child_process');
const { Readable } = require('node:stream');
let bytes = 0;
for (let i = 0; i < 60; i++) bytes += execSync('echo hello').length;
const cat = spawn('cat');
Readable.from(Array(2048).fill(Buffer.alloc(1 << 16, 'x'))).pipe(cat.stdin);
cat.stdout.on('data', (data) => { bytes += data.length; });
cat.on('close', () => console.log(bytes));
