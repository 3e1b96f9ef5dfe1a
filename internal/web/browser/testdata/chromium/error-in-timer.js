// An exception in a task is an event, and the loop goes on.
for (const name of ['a', 'b']) {
  addEventListener('error', (event) => {
    event.preventDefault();
    console.log('listener', name, event.error);
    queueMicrotask(() => console.log('microtask of', name));
  });
}
setTimeout(() => {
  queueMicrotask(() => console.log('microtask of the timer'));
  throw 'a string';
});
setTimeout(() => console.log('next timer'));
