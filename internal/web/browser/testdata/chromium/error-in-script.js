// An exception ends the script, but not what it has scheduled.
addEventListener('error', (event) => {
  event.preventDefault();
  console.log(event.message, event.lineno, event.error instanceof TypeError);
});
setTimeout(() => console.log('timer'));
queueMicrotask(() => console.log('microtask'));
throw new TypeError('in the script');
