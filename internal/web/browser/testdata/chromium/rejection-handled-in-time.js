// A handler that is added before that task prevents the event.
addEventListener('unhandledrejection', (event) => console.log('unhandled', event.reason));
addEventListener('rejectionhandled', (event) => console.log('handled', event.reason));
const [a, b] = [Promise.reject('a'), Promise.reject('b')];
queueMicrotask(() => a.catch((reason) => console.log('caught', reason)));
scheduler.postTask(() => b.catch((reason) => console.log('caught', reason)), { priority: 'user-blocking' });
