// Each function runs once with 0 and twice with 1, so that its parts have different counts.
function thrice(f) {
  for (const x of [0, 1, 1]) f(x);
}

thrice(function branches(x) {
  if (x > 1) return 'é😀';
  else if (x) x++;
  else {
    x--
  }
  return (x) ? (x ++) : String.raw`${x && (x || 2) && new Map()}`;
});

thrice(function loops(x) {
  outer: for (;;) {
    for (let i = 0; i < 3; i++) {
      if (x) break outer;
      if (i) continue;
      x += 0;
    }
    break;
  }
  do x++; while (x < 3);
  while (x > 5) x--;
  for (const key in { a: 1, b: 2 }) x += key.length;
});

thrice(function switches(x) {
  switch (x) {
    case 0:
    case 5:
      x++;
      break;
    case 1: {
      return;
    }
    default:
      x--;
  }
  x++;
});

thrice(function tries(x) {
  try {
    if (x) throw new Error();
    x++;
  } catch ({ message = x ?? 1 }) {
    x--;
  } finally {
    x++;
  }
});

thrice(function chains(x) {
  const holder = x ? { self() { return this; }, nothing: null } : null;
  holder?.self().self?.().self?.(1);
  holder?.['nothing']?.missing?.(...[1]);
});

thrice(async function awaits(x) {
  if (x) await Promise.race([]);
  const sum = await x + 1;
  for await (const item of [sum]) x += item;
});

thrice(function generators(x) {
  function* numbers() {
    yield 1;
    const answer = yield;
    return answer;
  }
  const iterator = numbers();
  iterator.next();
  if (x) iterator.next();
});

thrice(function classes(x) {
  class Shape {
    sides = x ? 3 : 4;
    #area = () => 0;
    constructor() {}
    get name() {}
    static make() {}
    static {
      if (x) x++;
    }
  }
  class Handlers {
    onClick = () => {};
  }
  new Shape();
  if (x) new Handlers();
});

const api = { plain: function () {}, nested: { list: [() => {}] } };
api.assigned = () => {};

export default function () {}
await api;
