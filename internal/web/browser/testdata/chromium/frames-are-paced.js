// Frames come at 60 Hz, however soon they are asked for.
const times = [];
requestAnimationFrame(function frame(time) {
  if (times.push(time) < 7) requestAnimationFrame(frame);
  else console.log('six frames take over 80 ms', time - times[0] > 80);
});
