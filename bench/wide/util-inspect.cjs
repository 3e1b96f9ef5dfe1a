// inspect and format on ordinary data.
const { inspect, format } = require('node:util');
const order = { id: 7, user: { name: 'Ada', roles: ['admin', 'dev'] }, items: [{ sku: 'a-1', price: 9.5 }, { sku: 'b-2', price: 20 }], seen: new Map([['k', 1]]), at: new Date(0) };
let length = 0;
for (let i = 0; i < 10000; i++) length += inspect(order).length;
for (let i = 0; i < 100000; i++) length += format('%s has %d items: %j', 'cart', i, [1, 2]).length;
console.log(length);
