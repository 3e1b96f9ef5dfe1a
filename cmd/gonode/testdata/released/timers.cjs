const fs = require('node:fs');

setTimeout(() => console.log('2 ms'), 2);
setTimeout(() => console.log('1 ms'), 1);
setImmediate(() => console.log('immediate'));
fs.stat('.', () => console.log('stat'));
