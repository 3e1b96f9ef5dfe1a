// A comparator may shrink the array that is being sorted.
const a = [5, 4, 3, 2, 1];
try { a.sort((x, y) => { a.pop(); return x - y; }); } catch (e) { console.log('caught'); }
console.log(a);
