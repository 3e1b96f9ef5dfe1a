// A message does not overtake a timer that was queued before it.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => console.log('message');
setTimeout(() => console.log('timer'));
port2.postMessage(null);
