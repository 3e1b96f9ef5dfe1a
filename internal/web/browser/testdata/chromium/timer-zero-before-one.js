// Unlike on Node, 0 is not rounded up to 1.
setTimeout(() => console.log('1 ms'), 1);
setTimeout(() => console.log('0 ms'), 0);
