// The AssertionError class. native(operator, actual, expected, message, diff) words a failure.

const explain = native;
const diffedOperators = ['strictEqual', 'deepStrictEqual', 'partialDeepStrictEqual'];

// Long strings are already in the message, so inspection shows only their start.
function abbreviate(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

function defineName(error, value) {
  Object.defineProperty(error, 'name', { __proto__: null, value, writable: true, configurable: true });
}

return class AssertionError extends Error {
  constructor(options) {
    errors.checkObject(options, 'options');
    const { actual, expected, operator, message, details, diff = 'simple' } = options;
    const worded = message == null || diffedOperators.includes(operator);
    super(worded ? explain(operator, actual, expected, message && String(message), diff) : String(message));

    this.generatedMessage = !message;
    this.code = 'ERR_ASSERTION';
    if (details) {
      this.actual = this.expected = this.operator = undefined;
      details.forEach((detail, i) => {
        for (const key of ['message', 'actual', 'expected', 'operator']) this[`${key} ${i}`] = detail[key];
        this[`stack trace ${i}`] = detail.stack;
      });
    } else {
      Object.assign(this, { actual, expected, operator });
    }
    this.diff = diff;

    // The stack's first line shows the code, but the name does not.
    defineName(this, 'AssertionError [ERR_ASSERTION]');
    Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
    void this.stack;
    defineName(this, 'AssertionError');
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    const { actual, expected } = this;
    this.actual = abbreviate(actual);
    this.expected = abbreviate(expected);
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
};
