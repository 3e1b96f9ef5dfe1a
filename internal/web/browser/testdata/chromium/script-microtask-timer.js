// The script ends, then its microtasks run, then a timer.
setTimeout(() => console.log('timer'));
Promise.resolve().then(() => console.log('promise 1')).then(() => console.log('promise 2'));
queueMicrotask(() => console.log('microtask'));
console.log('script');
