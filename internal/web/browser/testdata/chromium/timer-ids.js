// Timers have rising numeric ids from one pool, and either function clears either kind.
const first = setTimeout(() => console.log('must not run'));
const second = setInterval(() => console.log('must not run'));
console.log(typeof first, first > 0, second - first);
clearInterval(first);
clearTimeout(String(second));
for (const junk of [undefined, null, {}, -1]) clearTimeout(junk);
setTimeout(() => console.log('done'), 10);
