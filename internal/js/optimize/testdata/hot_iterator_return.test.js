// A hot loop calls a return method that array iterators gain while it runs.
const iterators = Object.getPrototypeOf([][Symbol.iterator]());
function f(patch) {
  let closed = 0;
  for (const x of [1, 2]) { if (patch) iterators.return = () => (closed++, {}); break; }
  delete iterators.return;
  return closed;
}
const cold = f(true);
for (let i = 0; i < 400; i++) f(false);
console.log(cold, f(true));
