// The two built-in queuing strategies.
const { defineInterface, describe } = require('#event-target');
const INSPECT = Symbol.for('nodejs.util.inspect.custom');

function defineStrategy(name, size) {
  class Strategy {
    #highWaterMark;

    constructor(init) {
      errors.checkObject(init, 'init');
      if (init.highWaterMark === undefined) throw errors.typeError('ERR_MISSING_OPTION', 'init.highWaterMark is required');
      this.#highWaterMark = +init.highWaterMark;
    }

    get highWaterMark() { return this.#highWaterMark; }
    get size() { return this.#size; }

    #size = size;

    [INSPECT](depth, options, inspect) {
      return describe(this, { highWaterMark: this.highWaterMark }, depth, options, inspect);
    }
  }
  Object.defineProperty(Strategy, 'name', { value: name });
  Object.defineProperty(size, 'name', { value: 'size' });
  defineInterface(Strategy);
  return Strategy;
}

return {
  ByteLengthQueuingStrategy: defineStrategy('ByteLengthQueuingStrategy', (chunk) => chunk.byteLength),
  CountQueuingStrategy: defineStrategy('CountQueuingStrategy', () => 1),
};
