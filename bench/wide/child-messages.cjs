// Messages echoed by a forked child, 16 at a time.
if (process.send) {
  process.on('message', (message) => process.send(message));
} else {
  const child = require('node:child_process').fork(__filename);
  let sent = 0, received = 0, sum = 0;
  const send = () => child.send({ id: sent++, name: 'job', values: [1, 2, 3] });
  child.on('message', ({ id }) => {
    sum += id;
    if (sent < 30000) send();
    if (++received === 30000) child.disconnect();
  });
  child.on('exit', () => console.log(sum));
  while (sent < 16) send();
}
