const assert = require('node:assert');
const EventEmitter = require('node:events');
const domain = require('node:domain').create();

const caught = [];
domain.on('error', (error) => caught.push(error.message));
process.on('exit', () => assert.deepStrictEqual(caught, ['emitted', 'timer']));

const emitter = new EventEmitter();
domain.add(emitter);
emitter.emit('error', new Error('emitted'));
domain.run(() => setTimeout(() => { throw new Error('timer'); }));
assert.ok(!process.domain);
