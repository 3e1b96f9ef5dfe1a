// A closure keeps only the parameters that it uses.
function remember(id, body) { return () => id; }
const kept = [], refs = [];
for (let i = 0; i < 20; i++) { const body = {}; refs.push(new WeakRef(body)); kept.push(remember(i, body)); }
(async () => {
  for (let i = 0; i < 200; i++) { Buffer.alloc(4e6); await new Promise(r => setTimeout(r, 1)); }
  console.log(kept.length, refs.filter(r => r.deref()).length < 5 ? 'collected' : 'retained');
})();
