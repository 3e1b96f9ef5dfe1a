// Random programs of promises, thenables and async functions, whose steps must run in Node's order.
const { below, pick, several, compare } = require('../../testdata/differential/generator.cjs');

class Derived extends Promise {}

function newProgram(log) {
  let labels = 0;

  function step(depth) {
    const label = labels++;
    const result = source(depth - 1);
    return (value) => {
      log.push(`${label}:${value instanceof Error ? value.name : JSON.stringify(value)}`);
      return result();
    };
  }

  // source returns a function that gives a value, a promise or a thenable, or throws.
  function source(depth) {
    const value = below(9);
    if (depth <= 0) return pick([() => value, () => value, () => Promise.resolve(value), () => { throw value; }]);

    const [first, second, inner] = [step(depth), step(depth), source(depth - 1)];
    const list = several(3, () => source(depth - 2));
    const combinator = pick(['all', 'allSettled', 'any', 'race']);
    const class_ = pick([Promise, Promise, Derived]);
    const start = () => class_.try(inner);

    async function* generate() {
      try {
        yield inner();
        yield* [start()];
      } finally {
        await first('finally');
      }
    }

    return pick([
      () => start().then(first),
      () => start().then(first, second),
      () => start().catch(first).then(second),
      () => start().finally(first),
      () => class_.resolve(start()),
      () => class_.reject(value).then(first).catch(second),
      () => new class_((resolve, reject) => { resolve(inner()); reject(value); }),
      () => class_[combinator](list.map((make) => class_.try(make))),
      () => ({ then(resolve) { resolve(first('thenable')); } }),
      () => {
        const { promise, resolve } = class_.withResolvers();
        queueMicrotask(() => resolve(start()));
        return promise;
      },
      async () => first(await inner()),
      async () => { try { return await inner(); } catch (error) { return first(error); } finally { await null; } },
      async () => { for await (const item of [start(), value]) await first(item); },
      async () => { for await (const item of generate()) if (await second(item) > 4) break; },
    ]);
  }

  return step(3);
}

process.on('unhandledRejection', () => {});
process.on('rejectionHandled', () => {});

(async () => {
  const logs = [];
  for (let count = Number(process.env.CASES ?? 500); count > 0; count--) {
    const log = [];
    for (const program of [newProgram(log), newProgram(log)]) Promise.try(program).then(() => log.push('end'), () => log.push('failed'));
    await new Promise(setImmediate);
    logs.push(log);
  }
  compare(logs.length, () => logs.shift());
})();
