// A short slice does not keep the string that it was cut from alive.
const kept = [];
const before = process.memoryUsage().heapUsed;
for (let i = 0; i < 400; i++) kept.push(Buffer.alloc(1e6, 97).toString().slice(5, 10));
console.log(kept.length, process.memoryUsage().heapUsed - before < 250e6 ? 'small' : 'large');
