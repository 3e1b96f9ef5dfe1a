// A method that is replaced while data is flowing is called from the next chunk on,
// however it is replaced, and no longer once it has been put back.
const assert = require('node:assert');
const { Transform, Writable } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

// Each puts a spy in place, and returns what takes it away.
const ways = {
  'on the instance'(stream, name, spy) {
    stream[name] = spy;
    return () => delete stream[name];
  },

  'by a getter'(stream, name, spy) {
    Object.defineProperty(stream, name, { get: () => spy, configurable: true });
    return () => delete stream[name];
  },

  'on a nearer prototype'(stream, name, spy) {
    const prototype = Object.getPrototypeOf(stream);
    prototype[name] = spy;
    return () => delete prototype[name];
  },

  'where it is defined'(stream, name, spy) {
    let holder = stream;
    while (!Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
    const original = holder[name];
    holder[name] = spy;
    return () => { holder[name] = original; };
  },

  'by a new prototype'(stream, name, spy) {
    const prototype = Object.getPrototypeOf(stream);
    Object.setPrototypeOf(stream, { __proto__: prototype, [name]: spy });
    return () => Object.setPrototypeOf(stream, prototype);
  },
};

class Copier extends Transform {
  _transform(chunk, encoding, done) {
    done(null, chunk);
  }
}

for (const [way, replace] of Object.entries(ways)) {
  for (const name of ['emit', 'push', 'write', '_write', '_transform']) {
    test(`${name} ${way}`, async () => {
      class Middle extends Copier {}
      const source = new Copier({ objectMode: true });
      const middle = new Middle({ objectMode: true });
      const received = [];
      const sink = new Writable({
        objectMode: true,
        write(chunk, encoding, done) {
          received.push(chunk);
          done();
        },
      });
      source.pipe(middle).pipe(sink);
      await setImmediate();

      const seen = [];
      const original = middle[name];
      function spy(...args) {
        if (this === middle) seen.push(...args.filter(Number.isInteger));
        return original.apply(this, args);
      }

      source.write(1);
      source.write(2);
      const restore = replace(middle, name, spy);
      source.write(3);
      source.write(4);
      restore();
      source.write(5);

      assert.deepStrictEqual(seen, [3, 4]);
      assert.deepStrictEqual(received, [1, 2, 3, 4, 5]);
    });
  }
}
