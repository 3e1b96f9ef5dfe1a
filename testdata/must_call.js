// Wrappers that fail a script test when a callback is not called as often as it should be.
const expectations = [];

function expect(callback, least, most, wrapper) {
  const expectation = { least, most, calls: 0 };
  Error.captureStackTrace(expectation, wrapper);
  expectations.push(expectation);

  function counted(...args) {
    expectation.calls++;
    return callback.apply(this, args);
  }
  // Some callers choose what to pass by the number of parameters.
  return Object.defineProperty(counted, 'length', { value: callback.length });
}

// mustCall returns a callback that must have been called exactly `times` times when the process exits.
function mustCall(callback = () => {}, times = 1) {
  return expect(callback, times, times, mustCall);
}

function mustCallAtLeast(callback = () => {}, times = 1) {
  return expect(callback, times, Infinity, mustCallAtLeast);
}

function mustNotCall() {
  return expect(() => {}, 0, 0, mustNotCall);
}

process.on('exit', () => {
  for (const { least, most, calls, stack } of expectations) {
    if (calls >= least && calls <= most) continue;
    const wanted = least === most ? least : `at least ${least}`;
    console.error(`Expected ${wanted} calls and got ${calls}, of the callback wrapped\n${stack.split('\n')[1]}`);
    process.exitCode = 1;
  }
});

module.exports = { mustCall, mustCallAtLeast, mustNotCall };
