// A lone pipe is fed without an event, but only while no script could tell.
const assert = require('node:assert');
const { PassThrough, Writable } = require('node:stream');
const { test } = require('node:test');

const spies = {
  'a listener': (source, note) => source.on('data', note),
  'a prepended listener': (source, note) => source.prependListener('data', note),
  'its own emit': (source, note) => spyOnEmit(source, note),
  'the emit of its class': (source, note) => spyOnEmit(Object.getPrototypeOf(source), note),
  'a wrapper in _events': (source, note) => {
    const forward = source._events.data;
    source._events.data = (chunk) => note(chunk) && forward(chunk);
  },
};

function spyOnEmit(holder, note) {
  const { emit } = holder;
  holder.emit = function (name, ...args) {
    if (name === 'data') note(args[0]);
    return emit.call(this, name, ...args);
  };
}

async function flowing(written) {
  const source = new (class extends PassThrough {})({ objectMode: true });
  source.pipe(new Writable({ objectMode: true, write: (chunk, _, done) => done(null, written.push(chunk)) }));
  source.write(1);
  await new Promise(setImmediate);
  return source;
}

for (const [name, spy] of Object.entries(spies)) {
  test(`${name} sees the chunks that follow`, async () => {
    const [written, seen] = [[], []];
    const source = await flowing(written);
    spy(source, (chunk) => seen.push(chunk));
    source.write(2);
    await new Promise(setImmediate);
    assert.deepStrictEqual([written, seen], [[1, 2], [2]]);
  });
}

test('removing the listener cuts the pipe off', async () => {
  const written = [];
  const source = await flowing(written);
  source.removeAllListeners('data');
  source.write(2);
  await new Promise(setImmediate);
  assert.deepStrictEqual(written, [1]);
});
