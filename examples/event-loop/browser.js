/* global requestAnimationFrame */
setTimeout(() => console.log('timer'), 0);
Promise.resolve()
  .then(() => console.log('promise 1'))
  .then(() => console.log('promise 2'));
requestAnimationFrame(() => console.log('frame'));
console.log('script');
