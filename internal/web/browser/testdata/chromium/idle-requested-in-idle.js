// A request made in an idle period waits behind those of that period, and behind tasks.
requestIdleCallback(() => {
  console.log('a');
  requestIdleCallback(() => console.log('c'));
  setTimeout(() => console.log('timer'));
});
requestIdleCallback(() => console.log('b'));
