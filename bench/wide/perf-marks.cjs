// Clocks, marks and measures.
let count = 0;
for (let i = 0; i < 300000; i++) if (performance.now() > 0 && process.hrtime.bigint() > 0n) count++;
for (let i = 0; i < 50000; i++) {
  performance.mark('start');
  performance.measure('step', 'start');
}
console.log(count, performance.getEntriesByName('step').length);
