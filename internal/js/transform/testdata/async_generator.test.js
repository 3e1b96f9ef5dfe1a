// The output pins each step to the microtask in which Node takes it.
let tick = 0;
const log = (...items) => console.log(tick, JSON.stringify(items));

async function* source(name) {
  try {
    log(name, 'got', yield 1);
    yield Promise.resolve(2);
    return await 3;
  } finally {
    await null;
    log(name, 'cleaned');
  }
}

class Base {
  value() { return 'inherited'; }
}
class Derived extends Base {
  async* [Symbol.asyncIterator]() { yield super.value(); yield* this.#hidden(); }
  async* #hidden() { yield 'private'; }
  static async* make() { yield arguments.length; }
}

const cases = {
  async queued() {
    const iterator = source('queued');
    await Promise.all([iterator.next(), iterator.next('a'), iterator.next(), iterator.next()].map((step) => step.then(log)));
  },
  async broken() {
    for await (const value of source('broken')) { log(value); break; }
  },
  async thrown() {
    const iterator = source('thrown');
    await iterator.next();
    await iterator.throw('oops').catch(log);
    log(await source().return(Promise.resolve('unstarted')));
  },
  async delegated() {
    const outer = async function* () { log(yield* source('inner')); yield* [Promise.resolve('sync')]; };
    for await (const value of outer()) log(value);
    const early = outer();
    await early.next();
    log(await early.return('early'), outer.name);
  },
  async nested() {
    const object = {
      async* loops() {
        rows: for await (const row of [[1, 2], [3]]) {
          for await (const cell of source('cells')) { yield [row, cell]; continue rows; }
        }
        for await (var last of source('failing')) throw last;
      },
    };
    try {
      for await (const value of object.loops()) log(value);
    } catch (error) {
      log('caught', error);
    }
  },
  async methods() {
    for await (const value of new Derived()) log(value);
    log(await Derived.make(1, 2).next());
    log(source.constructor.name, String(source()), String(source).slice(0, 22));
    log(await new Function('return async function* () { yield "built"; }')()().next());
  },
};

(async () => {
  for (const run of Object.values(cases)) {
    await new Promise(setImmediate);
    tick = 0;
    (function count() { if (++tick < 100) queueMicrotask(count); })();
    await run();
  }
})();
