// Errors name the property or the expression, in the words of V8.
const o = { a: {} };
for (const f of [() => { const { x } = o.z; }, () => [...o.a], () => { for (const x of o.n); }, () => 'a' in 1,
  () => (({ id }) => id)()]) try { f(); } catch (e) { console.log(e.message); }

class Box {
  #content;
  static fill(box) { box.#content = 1; return box.#content; }
}
const mistakes = [
  () => { const { a: { b } } = {}; },
  () => Math.max(...o.z),
  () => { o.z.count ??= 0; },
  () => o.a.save(),
  () => new o.a(),
  () => Box.fill({}),
  () => Map.prototype.get.call({}),
  () => (1).toFixed(101),
];
for (const f of mistakes) try { f(); } catch (e) { console.log(e.message); }
