// Objects echoed by a worker: one at a time, then in a burst.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  const worker = new Worker(__filename);
  const send = (id) => worker.postMessage({ id, name: 'job', values: [1, 2, 3] });
  let sum = 0;
  worker.on('message', ({ id }) => {
    sum += id;
    if (id < 5000) send(id + 1);
    else if (id === 5000) for (let next = 5001; next <= 30000; next++) send(next);
    else if (id === 30000) worker.terminate().then(() => console.log(sum));
  });
  send(0);
} else {
  parentPort.on('message', (message) => parentPort.postMessage(message));
}
