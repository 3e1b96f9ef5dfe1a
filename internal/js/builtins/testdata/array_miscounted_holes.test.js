// A hole reads as undefined, whatever has changed the length of the array.
const a = [1, 2, 3]; a.length = 0; a[3] = 7;
console.log(a.includes(undefined), Array.from(a).map(x => x ?? 0));
const b = [1, 2, 3]; delete b[0]; b.pop();
console.log(b.includes(undefined), Array.from(b).map(x => x ?? 0));
console.log(new Set(a).size);
