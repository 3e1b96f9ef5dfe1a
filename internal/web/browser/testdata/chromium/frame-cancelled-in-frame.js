// A callback can cancel a later one of its own frame.
requestAnimationFrame(() => {
  console.log('first');
  cancelAnimationFrame(second);
});
const second = requestAnimationFrame(() => console.log('must not run'));
const third = requestAnimationFrame(() => console.log('third'));
cancelAnimationFrame(requestAnimationFrame(() => console.log('must not run')));
console.log(typeof second, third - second);
