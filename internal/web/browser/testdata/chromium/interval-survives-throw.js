// An interval goes on after an exception, until it clears itself.
addEventListener('error', (event) => {
  event.preventDefault();
  console.log('error', event.error.message);
});
let round = 0;
const id = setInterval(() => {
  if (++round === 3) clearInterval(id);
  throw new Error(`round ${round}`);
}, 5);
