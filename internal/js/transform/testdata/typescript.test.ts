const assert: typeof import('assert') = require('assert');

interface Shape { area(): number }

class Square implements Shape {
  side: number = 2;
  area(): number { throw new Error('here'); }
}

assert.throws(() => new Square().area(), (error: Error) => error.stack!.includes(`${__filename}:7:`));
assert.strictEqual((new Square() as Square).side satisfies number, 2);

// A function or class that hides another keeps its name, and columns count characters.
{
  function handler(): void {}
  class Box {}
  const inner = () => {
    function handler(): void {}
    class Box { static self = Box; }
    return [handler.name, Box.name];
  };
  assert.deepStrictEqual(inner(), [handler.name, Box.name]);
  assert.deepStrictEqual(inner(), ['handler', 'Box']);
  const [, failure] = ['ééé🎉', new Error()];
  assert.match((failure as Error).stack!.split('\n')[1], /:33\)?$/);
}
