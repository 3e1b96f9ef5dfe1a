// A checkpoint follows each listener when a task dispatches, but not when a script does.
const { port1, port2 } = new MessageChannel();
for (const name of ['a', 'b']) {
  port1.addEventListener('message', ({ data }) => {
    console.log('listener', name, data);
    queueMicrotask(() => console.log('microtask', name, data));
  });
}
port1.start();
port2.postMessage('from a task');
port1.dispatchEvent(new MessageEvent('message', { data: 'from the script' }));
console.log('script');
