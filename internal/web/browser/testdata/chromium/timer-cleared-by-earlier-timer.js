// A timer that is already due can still be cleared, by a task or its microtask.
setTimeout(() => {
  clearTimeout(second);
  queueMicrotask(() => clearTimeout(third));
  console.log('first');
});
const second = setTimeout(() => console.log('must not run'));
const third = setTimeout(() => console.log('must not run'));
setTimeout(() => console.log('fourth'));
