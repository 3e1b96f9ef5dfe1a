// Errors name the property or the expression, in the words of V8.
const o = { a: {} };
for (const f of [() => { const { x } = o.z; }, () => [...o.a], () => { for (const x of o.n); }, () => 'a' in 1,
  () => (({ id }) => id)()]) try { f(); } catch (e) { console.log(e.message); }
