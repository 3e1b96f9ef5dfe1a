// Where Readable.from's pulls, data and errors fall among microtasks. The output is Node's.
const { Readable } = require('node:stream');
const { setImmediate } = require('node:timers/promises');

const sources = {
  *ready(log) {
    for (const item of [1, 2, 3]) yield log(`pull ${item}`) ?? item;
  },

  *promised() {
    yield 1;
    yield Promise.resolve(2);
    yield { then: (resolve) => resolve(3) };
    yield 4;
  },

  async *asynchronous(log) {
    for (const item of [1, 2, 3]) yield log(`pull ${item}`) ?? item;
  },

  *throwing() {
    yield 1;
    throw new Error('thrown');
  },

  *rejecting() {
    yield 1;
    yield Promise.reject(new Error('rejected'));
  },

  async *failing() {
    yield 1;
    throw new Error('failed');
  },

  *holdingNull() {
    yield 1;
    yield null;
  },

  promisingValues() {
    const steps = [{ value: Promise.resolve(1) }, { value: 2 }, { done: true }];
    return { [Symbol.asyncIterator]: () => ({ next: () => steps.shift() }) };
  },
};

async function trace(name, highWaterMark) {
  const events = [];
  let microtasks = 0;
  const log = (event) => void events.push(`${event}@${microtasks}`);
  const stream = Readable.from(sources[name](log), { highWaterMark });

  stream.on('data', (item) => log(`data ${item}`));
  stream.on('error', (error) => events.push(error.code ?? error.message));
  stream.on('end', () => events.push('end'));
  const closed = new Promise((resolve) => stream.on('close', resolve));

  process.nextTick(async () => {
    for (; microtasks < 30; microtasks++) await null;
  });
  await closed;
  console.log(`${name} ${highWaterMark}: ${events.join(', ')}`);
}

(async () => {
  for (const name of Object.keys(sources)) {
    for (const highWaterMark of [1, 16]) {
      await setImmediate();
      await trace(name, highWaterMark);
    }
  }
})();
