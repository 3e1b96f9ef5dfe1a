// Many tasks that sleep and yield.
const { setTimeout, setImmediate } = require('node:timers/promises');
require('./support/lanes.cjs')(2000, 100000, async (i) => await setTimeout(1, i) + await setImmediate(1)).then(console.log);
