// Prints what each broken promise of a proxy throws, which snapshots of error messages depend on.
'use strict';

function show(operation) {
  try {
    console.log('gives', operation());
  } catch (error) {
    console.log(`${error}`);
  }
}

const operations = {
  get: (proxy) => proxy.key,
  set: (proxy) => (proxy.key = 2),
  has: (proxy) => 'key' in proxy,
  deleteProperty: (proxy) => delete proxy.key,
  defineProperty: (proxy) => typeof Object.defineProperty(proxy, 'key', { value: 2, writable: false, configurable: false }),
  getOwnPropertyDescriptor: (proxy) => Object.getOwnPropertyDescriptor(proxy, 'key'),
  ownKeys: (proxy) => Reflect.ownKeys(proxy),
  getPrototypeOf: (proxy) => Object.getPrototypeOf(proxy),
  setPrototypeOf: (proxy) => typeof Object.setPrototypeOf(proxy, null),
  isExtensible: (proxy) => Object.isExtensible(proxy),
  preventExtensions: (proxy) => typeof Object.preventExtensions(proxy),
  apply: (proxy) => proxy(),
  construct: (proxy) => new proxy(),
};

for (const operation of Object.values(operations)) {
  const { proxy, revoke } = Proxy.revocable(function () {}, {});
  revoke();
  show(() => operation(proxy));
}

const targets = {
  empty: () => ({}),
  closed: () => Object.preventExtensions({}),
  fixed: () => Object.preventExtensions({ key: 1 }),
  sealed: () => Object.seal({ key: 1 }),
  frozen: () => Object.freeze({ key: 1 }),
  accessor: () => Object.defineProperty({}, 'key', { get: undefined }),
};
const answers = {
  get: [1, 2, undefined],
  getOwnPropertyDescriptor: [undefined, 1, { value: 1, configurable: true }, { value: 1, enumerable: true }, { get: 1 }, { get() {}, value: 1 }],
  ownKeys: [1, [], [1], ['key'], ['key', 'key'], ['key', 'other']],
  getPrototypeOf: [1, null],
  apply: [],
  construct: [],
};
for (const [trap, operation] of Object.entries(operations)) {
  for (const [kind, newTarget] of Object.entries(targets)) {
    console.log(`# ${trap}, ${kind}`);
    for (const answer of answers[trap] ?? [true, false]) show(() => operation(new Proxy(newTarget(), { [trap]: () => answer })));
  }
}

show(() => new Proxy({}, null));
show(() => new Proxy({}, { get: 1 }).key);
show(() => new (new Proxy(function () {}, { construct: () => 1 }))());
