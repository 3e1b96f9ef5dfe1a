// Each task is followed by a checkpoint, which includes the microtasks that it queues.
for (const name of ['a', 'b']) {
  setTimeout(() => {
    console.log('timer', name);
    queueMicrotask(() => {
      console.log('microtask', name);
      queueMicrotask(() => console.log('nested', name));
    });
  });
}
