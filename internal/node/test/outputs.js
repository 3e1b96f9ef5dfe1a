// The reporters and destinations that the command line names. native offers flag, import and formats.

const fs = require('fs');

const names = native.flag('test-reporter');
const destinations = native.flag('test-reporter-destination');
if (names.length === 0 && destinations.length <= 1) names.push('spec');
if (names.length === 1 && destinations.length === 0) destinations.push('stdout');
if (names.length !== destinations.length) {
  throw errors.invalidArgValue('--test-reporter', names, "must match the number of specified '--test-reporter-destination'");
}

function writerTo(destination) {
  // Tests may replace process.stdout.write.
  if (destination === 'stdout' || destination === 'stderr') return process[destination].write.bind(process[destination]);
  const fd = fs.openSync(destination, 'w');
  return (text) => fs.appendFileSync(fd, text);
}

// A built-in format is written at once, so that it is whole even after process.exit.
function builtIn(name, write) {
  const format = native.formats[name]();
  const emit = (type, data) => {
    const text = format[type]?.(data);
    if (text) write(text);
  };
  emit('begin');
  return { emit, end: () => emit('end') };
}

function imported(specifier, write) {
  const exitReporterFailed = 7;
  const events = new (require('stream').Readable)({ objectMode: true, read() {} });
  async function pump() {
    const exports = await native.import(specifier);
    const reporter = exports.default ?? exports;
    const isClass = typeof reporter === 'function' && Object.hasOwn(reporter.prototype ?? {}, 'constructor');
    await events.compose(isClass ? new reporter() : reporter).forEach((text) => { write(text); });
  }
  pump().catch((error) => {
    console.error(error);
    process.exit(exitReporterFailed);
  });
  return { emit: (type, data) => events.push({ type, data }), end: () => events.push(null) };
}

const outputs = names.map((name, i) => (name in native.formats ? builtIn : imported)(name, writerTo(destinations[i])));

return {
  needLoop: names.some((name) => !(name in native.formats)),
  emit: (type, data) => outputs.forEach((output) => output.emit(type, data)),
  end: () => outputs.forEach((output) => output.end()),
};
