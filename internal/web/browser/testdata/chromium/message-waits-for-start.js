// With addEventListener, messages wait until the port is started.
const { port1, port2 } = new MessageChannel();
port1.addEventListener('message', (event) => console.log('message', event.data, event.target === port1));
port2.postMessage('early');
setTimeout(() => {
  console.log('start');
  port1.start();
  console.log('started');
}, 30);
