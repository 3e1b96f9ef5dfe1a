// The order of a message and a timer that is queued after it.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => console.log('message');
port2.postMessage(null);
setTimeout(() => console.log('timer'));
