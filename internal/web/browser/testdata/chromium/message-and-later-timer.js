// Nor does a timer overtake an earlier message.
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => console.log('message');
port2.postMessage(null);
setTimeout(() => console.log('timer'));
