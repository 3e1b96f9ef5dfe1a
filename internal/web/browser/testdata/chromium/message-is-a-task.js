// Each message is a task of its own, with a copy of the data.
const { port1, port2 } = new MessageChannel();
const sent = { n: 1 };
port1.onmessage = ({ data }) => {
  console.log('message', data.n, data === sent);
  queueMicrotask(() => console.log('microtask', data.n));
};
port2.postMessage(sent);
sent.n = 2;
port2.postMessage(sent);
Promise.resolve().then(() => console.log('promise'));
