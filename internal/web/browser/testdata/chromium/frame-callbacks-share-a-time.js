// The callbacks of a frame get one timestamp, and each is followed by a checkpoint.
const times = [];
for (const name of ['a', 'b', 'c']) {
  requestAnimationFrame((time) => {
    times.push(time);
    console.log('frame', name, typeof time, time === times[0]);
    Promise.resolve().then(() => console.log('microtask', name));
  });
}
console.log('script');
