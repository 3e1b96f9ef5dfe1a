// Seeded, random async generators get random requests. The digests of all that happens, with the
// tick of each step, are Node's. Give a seed as an argument to see its program and log.
const { createHash } = require('node:crypto');

function randomOf(seed) {
  let state = seed * 7919 + 1;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

function programOf(random) {
  let next = 0;
  const pick = (...choices) => choices[random(choices.length)]();
  const value = () => pick(() => `${next++}`, () => `later(${next++})`, () => `thenable(${next++})`, () => `refusal(${next++})`, () => `${next++}`);
  const source = (depth) => pick(
    () => `[${value()}, ${value()}]`,
    () => `(function* () { try { yield ${value()}; yield ${value()}; } finally { log('sync closed'); } })()`,
    () => `(async function* () { ${block(depth - 1, false)} })()`,
    () => `handMade(${random(6)}, ${random(4)})`,
  );
  const simple = (inLoop) => pick(
    () => `log(yield ${value()});`,
    () => `yield ${value()};`,
    () => `log(await ${value()});`,
    () => pick(() => `return ${value()};`, () => `throw ${next++};`, () => inLoop ? 'break;' : 'yield;', () => inLoop ? 'continue;' : 'return;'),
  );
  const statement = (depth, inLoop) => depth <= 0 ? simple(inLoop) : pick(
    () => simple(inLoop),
    () => `log(yield* ${source(depth)});`,
    () => `for await (const item of ${source(depth)}) { log(item); ${block(depth - 1, true)} }`,
    () => `for (const item of closable(${random(4)})) { ${block(depth - 1, true)} }`,
    () => `try { ${block(depth - 1, inLoop)} } catch (error) { log(error); ${block(depth - 2, inLoop)} }`,
    () => `try { ${block(depth - 1, inLoop)} } finally { log('finally'); ${block(depth - 2, inLoop)} }`,
  );
  const block = (depth, inLoop) => Array.from({ length: 1 + random(2) }, () => statement(depth, inLoop)).join(' ');
  return `return async function* () { ${block(3, false)} };`;
}

function helpersOf(log) {
  const fail = () => { throw 'failed'; };
  const closings = [undefined, () => ({ done: true, value: 'closed' }), async () => ({ done: false }), () => 1, () => Promise.reject('unclosed'), fail];
  const catchings = [undefined, (value) => ({ value, done: false }), async (value) => ({ value, done: true }), (value) => Promise.reject(value)];
  const logged = (name, method) => method && ((...args) => {
    log(`${name} with ${args.length}`);
    return method(...args);
  });
  return {
    log,
    later: async (value) => await value,
    refusal: (value) => Promise.reject(value),
    thenable: (value) => ({ then: (resolve) => resolve(value) }),
    * closable(isSound) {
      try {
        yield 1;
      } finally {
        log('loop closed');
        if (!isSound) fail();
      }
    },
    handMade(closing, catching) {
      let count = 0;
      return {
        [Symbol.asyncIterator]() { return this; },
        next: logged('next', async () => ({ value: count, done: count++ >= 2 })),
        return: logged('return', closings[closing]),
        throw: logged('throw', catchings[catching]),
      };
    },
  };
}

async function run(seed) {
  const random = randomOf(seed);
  const lines = [programOf(random)];
  let tick = 0;
  const log = (value) => lines.push(`${tick} ${value instanceof Error ? value.name : JSON.stringify(value)}`);
  const helpers = helpersOf(log);
  const generator = Function(...Object.keys(helpers), lines[0])(...Object.values(helpers))();

  for (let i = 0; i < 8; i++) {
    const method = ['return', 'throw', 'next', 'next', 'next', 'next'][i ? random(6) : 2];
    generator[method](random(4) ? `sent ${i}` : helpers.later(i)).then(log, log);
    for (let waits = random(6); waits > 0; waits--, tick++) await null;
  }
  for (; tick < 150; tick++) await null;
  return lines.join('\n');
}

process.on('unhandledRejection', () => {});
(async () => {
  if (process.argv[2]) return console.log(await run(Number(process.argv[2])));
  for (let first = 0; first < 1000; first += 100) {
    const digest = createHash('sha1');
    for (let seed = first; seed < first + 100; seed++) digest.update(await run(seed));
    console.log(`from ${first}:`, digest.digest('hex'));
  }
})();
