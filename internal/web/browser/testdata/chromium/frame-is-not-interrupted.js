// No task runs between the callbacks of a frame, even after an exception.
onerror = (message) => {
  console.log(message);
  return true;
};
requestAnimationFrame(() => {
  setTimeout(() => console.log('timer'));
  scheduler.postTask(() => console.log('urgent task'), { priority: 'user-blocking' });
  throw new Error('in a frame');
});
requestAnimationFrame(() => console.log('second callback'));
