// A later handler gives rejectionhandled, but one that the listener adds does not.
onunhandledrejection = (event) => {
  event.preventDefault();
  console.log('unhandled', event.reason);
  if (event.reason === 'b') event.promise.catch(() => console.log('caught b'));
};
onrejectionhandled = (event) => console.log('handled', event.reason);
const late = Promise.reject('a');
Promise.reject('b');
setTimeout(() => late.catch(() => console.log('caught a')), 50);
