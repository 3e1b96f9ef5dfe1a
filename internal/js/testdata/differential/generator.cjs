// What the differential tests share. Each makes cases from a seed, and prints a digest of every
// hundred results, which must be the one recorded on Node. To look further, or to find a case that
// differs, set CASES and SEED and compare all that the two runtimes print:
//
//   diff <(CASES=100000 SEED=2 node NAME.test.js) <(CASES=100000 SEED=2 gonode NAME.test.js)
const { createHash } = require('node:crypto');

let state = Number(process.env.SEED ?? 1);

function below(limit) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

const pick = (choices) => choices[below(choices.length)];
const sometimes = (percent) => below(100) < percent;
const several = (most, make) => Array.from({ length: below(most + 1) }, make);

function compare(count, makeCase) {
  const total = Number(process.env.CASES ?? count);
  for (let done = 0; done < total; done += 100) {
    const lines = Array.from({ length: 100 }, () => JSON.stringify(makeCase())).join('\n');
    console.log(process.env.CASES ? lines : createHash('sha1').update(lines).digest('hex').slice(0, 12));
  }
}

module.exports = { below, pick, sometimes, several, compare };
