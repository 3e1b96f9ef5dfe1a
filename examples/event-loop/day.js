const began = Date.now();
let minutes = 0;
const clock = setInterval(() => {
  if (++minutes < 24 * 60) return;
  clearInterval(clock);
  console.log((Date.now() - began) / 3_600_000, 'hours later');
}, 60_000);
