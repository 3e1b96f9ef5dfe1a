// Idle callbacks wait for every task, and run in order with checkpoints between.
for (const name of ['a', 'b']) {
  requestIdleCallback((deadline) => {
    console.log('idle', name, deadline.didTimeout, deadline.timeRemaining() <= 50);
    queueMicrotask(() => console.log('microtask', name));
  });
}
cancelIdleCallback(requestIdleCallback(() => console.log('must not run')));
setTimeout(() => console.log('timer'));
