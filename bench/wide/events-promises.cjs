// events.once and events.on.
const { EventEmitter, once, on } = require('node:events');
(async () => {
  const emitter = new EventEmitter();
  let sum = 0;
  for (let i = 0; i < 100000; i++) {
    process.nextTick(() => emitter.emit('value', i));
    sum += (await once(emitter, 'value'))[0];
  }
  const values = on(emitter, 'value', { close: ['end'] });
  for (let i = 0; i < 100000; i++) emitter.emit('value', i);
  emitter.emit('end');
  for await (const [value] of values) sum += value;
  console.log(sum);
})();
