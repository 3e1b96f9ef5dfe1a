const assert: typeof import('assert') = require('assert');

interface Shape { area(): number }

class Square implements Shape {
  side: number = 2;
  area(): number { throw new Error('here'); }
}

assert.throws(() => new Square().area(), (error: Error) => error.stack!.includes(`${__filename}:7:`));
assert.strictEqual((new Square() as Square).side satisfies number, 2);
