// A listener's exception, like reportError, is reported before the caller goes on.
addEventListener('error', (event) => {
  event.preventDefault();
  console.log('error', event.error.message);
});
const target = new EventTarget();
target.addEventListener('ping', () => { throw new Error('listener'); });
target.addEventListener('ping', () => console.log('next listener'));
target.dispatchEvent(new Event('ping'));
reportError(new Error('reported'));
console.log('script');
