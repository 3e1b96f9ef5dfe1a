// An exception in a microtask is reported at once, and the checkpoint goes on.
addEventListener('error', (event) => {
  event.preventDefault();
  console.log('error', event.error.message);
});
queueMicrotask(() => { throw new Error('first'); });
queueMicrotask(() => console.log('second'));
