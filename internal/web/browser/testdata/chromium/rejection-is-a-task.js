// unhandledrejection is a task, queued at the end of the checkpoint.
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  console.log('unhandled', event.reason, event.promise instanceof Promise);
});
setTimeout(() => console.log('timer'));
Promise.reject('a');
Promise.reject('b');
queueMicrotask(() => console.log('microtask'));
setTimeout(() => console.log('later'), 50);
