// A scope serves a later call only if nothing can still reach its variables.
const assert = require('node:assert');

const keepers = {
  closure(value, keep) {
    if (keep) return () => value;
  },
  innerBlock(value, keep) {
    {
      const copy = value;
      if (keep) return () => (copy === value ? value : 'mixed');
    }
  },
  loopTurn(value, keep) {
    let found;
    for (let i = 0; i < 4; i++) {
      const turn = i;
      if (keep && i === 1) found = () => (i === 1 && turn === 1 ? value : 'a later turn');
    }
    return found;
  },
  mappedArguments(value, keep) {
    const given = keep ? arguments : [];
    return keep ? given.valueOf.bind(given) : undefined;
  },
  thrown(value, keep) {
    try {
      throw value;
    } catch (error) {
      if (keep) return () => error;
    } finally {
      keep = false;
    }
  },
  classMethod(value, keep) {
    if (keep) return class { static read() { return value; } }.read;
  },
  classField(value, keep) {
    if (keep) return Reflect.construct.bind(null, class { 0 = value; }, []);
  },
  getter(value, keep) {
    if (keep) return Object.getOwnPropertyDescriptor({ get read() { return value; } }, 'read').get;
  },
  evaluated(value, keep) {
    if (keep) return eval('() => value');
  },
  withStatement(value, keep) {
    // eslint-disable-next-line no-with
    with ({}) if (keep) return () => value;
  },
  generator(value, keep) {
    function* suspended(held) {
      yield;
      yield () => held;
    }
    const iterator = suspended(value);
    iterator.next();
    if (keep) return () => iterator.next().value();
    iterator.return();
  },
  parameterDefault(value, keep, read = keep ? () => value : undefined) {
    var other = 'in the body';
    return other && read;
  },
};

const kept = [];
for (let i = 0; i < 600; i++) {
  for (const [name, keeper] of Object.entries(keepers)) {
    const read = keeper(i, i % 7 === 0);
    if (read) kept.push({ name, read, expected: i });
  }
}
assert.strictEqual(kept.length, 86 * Object.keys(keepers).length);
for (const { name, read, expected } of kept) {
  const found = read();
  assert.strictEqual(found[0] ?? found, expected, name);
}

// A scope that is used again starts empty.
function early(keep) {
  var unset;
  const before = [unset];
  assert.throws(() => late, ReferenceError);
  const late = unset = 1;
  return keep ? () => unset : before;
}
function earlyUncaptured(keep) {
  var unset;
  const before = unset;
  unset = 1;
  return keep ? () => unset : before;
}
for (let i = 0; i < 200; i++) assert.deepStrictEqual([early(), earlyUncaptured()], [[undefined], undefined]);
