// A request made during a frame waits for the next one.
requestAnimationFrame((first) => {
  console.log('a');
  requestAnimationFrame((second) => console.log('next frame', second > first));
});
requestAnimationFrame(() => console.log('b'));
