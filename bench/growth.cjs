// Times each built-in method at one size and at ten times that, on ASCII and other text, and
// prints those that grow faster than the job. Each is called once on the whole input, and
// once for every tenth element where a call should not depend on the size.
const SIZE = 20_000;
const SUSPICIOUS = 30;

const numbers = (n) => Array.from({ length: n }, (_, i) => (i * 7919) % n);
const text = (unit) => (n) => unit.repeat(n / unit.length);
const never = () => false;

const subjects = {
  ascii: { make: text('ab cd, e\n '), arguments: [[], ['c'], [1, -1], [/c/g, 'x'], [/z/g]] },
  unicode: { make: text('ab cé, 😀\n'), arguments: [[], ['c'], [1, -1], [/c/g, 'x'], [/z/gu]] },
  array: { make: numbers, arguments: [[], [never], [1, -1], [(a, b) => a - b]] },
  holes: { make: (n) => new Array(n), arguments: [[], [never], [1, -1]] },
  typed: { make: (n) => Float64Array.from(numbers(n)), arguments: [[], [never], [1, -1]] },
  map: { make: (n) => new Map(numbers(n).entries()), arguments: [[], [never]] },
  set: { make: (n) => new Set(numbers(n)), arguments: [[], [never], [new Set([1, 2])]] },
};

const dictionary = (key) => (n) => Object.fromEntries(numbers(n).map((i) => [key(i), i]));
const dictionaries = { names: dictionary((i) => `k${i}`), integers: dictionary((i) => i * 3) };

const steps = {
  string: [
    (s, i) => s[i], (s, i) => s.at(i), (s, i) => s.charAt(i), (s, i) => s.codePointAt(i), (s, i) => s.slice(i),
    (s, i) => s.substring(i, i + 5), (s, i) => s.substr(i), (s, i) => s.indexOf('c', i), (s, i) => s.lastIndexOf('a', i),
    (s, i) => s.includes('c', i), (s, i) => s.startsWith('a', i), (s, i) => s.endsWith('a', i), (s) => s.concat('x'),
    (s) => s.split(',', 1), (s) => s.search(/c/), (s) => s.match(/c/), (s) => /^a/.test(s), (s) => s.trimStart(),
    (s) => s.padEnd(3), (s) => s[Symbol.iterator]().next(), (s) => s < 'b', (s) => String(s), (s) => s.matchAll(/c/g).next(),
  ],
  array: [
    (a) => a.push(1), (a) => a.pop(), (a) => a.shift(), (a) => a.unshift(1), (a) => a.splice(0, 1), (a) => a.splice(-1, 0, 1),
    (a, i) => a.at(i), (a, i) => a.slice(i, i + 2), (a, i) => a.fill(0, i, i + 2), (a, i) => delete a[i], (a) => a.length--,
    (a, i) => a.copyWithin(0, i, i + 2), (a) => a.values().next(), (a) => a.findLast(() => true), (a, i) => a.includes(a[i], i),
  ],
  typed: [(a, i) => a.subarray(i), (a, i) => a.set([1], i), (a, i) => a.slice(i, i + 2), (a, i) => a.fill(0, i, i + 2)],
  map: [(m, i) => m.delete(i), (m, i) => m.set(-i, i), (m) => m.delete(m.keys().next().value)],
  set: [(s, i) => s.delete(i), (s, i) => s.add(-i), (s) => s.delete(s.values().next().value)],
  dictionary: [(o, i) => delete o[`k${i}`], (o, i) => delete o[i * 3], (o, i) => { o[i * 5] = i; }, (o, i) => i in o],
};

function time(make, size, work) {
  let best = Infinity;
  for (let run = 0; run < 3 && (run === 0 || best < 500); run++) {
    const input = make(size);
    const start = performance.now();
    work(input, size);
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

let measured = 0;

function check(label, make, work) {
  try {
    const small = time(make, SIZE, work);
    const large = time(make, 10 * SIZE, work);
    measured++;
    if (large > 10 && large > SUSPICIOUS * small) console.log(`${label}: ${small.toFixed(1)} ms, then ${large.toFixed(1)} ms`);
  } catch {
    // The method does not take such arguments.
  }
}

function methodsOf(value) {
  const names = [];
  for (let link = Object.getPrototypeOf(value); link !== Object.prototype; link = Object.getPrototypeOf(link)) {
    names.push(...Object.getOwnPropertyNames(link));
  }
  return names.filter((name) => name !== 'constructor' && typeof value[name] === 'function');
}

function checkSteps(name, make, list) {
  for (const step of list) {
    check(`${name} ${step}`, make, (input, size) => {
      for (let i = 0; i < size / 10; i++) step(input, i * 5);
    });
  }
}

const exhaust = (result) => result?.next && Array.from(result);

for (const [name, subject] of Object.entries(subjects)) {
  for (const method of methodsOf(subject.make(10))) {
    for (const args of subject.arguments) check(`${name} ${method}(${args})`, subject.make, (input) => exhaust(input[method](...args)));
  }
  checkSteps(name, subject.make, steps[{ ascii: 'string', unicode: 'string', holes: 'array' }[name] ?? name]);
}

for (const [name, make] of Object.entries(dictionaries)) {
  for (const method of Object.getOwnPropertyNames(Object)) check(`${name} Object.${method}`, make, (input) => Object[method](input));
  check(`${name} Object.assign`, make, (input) => Object.assign({}, input));
  checkSteps(name, make, steps.dictionary);
}
console.log(`${measured} measured`);
