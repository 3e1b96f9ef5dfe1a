// node:test/reporters: the formats, as steps of a pipeline. native offers them.

const { Transform, pipeline } = require('stream');

function formatter(start) {
  const format = start();
  const stream = new Transform({
    writableObjectMode: true,
    encoding: 'utf8',
    transform: ({ type, data }, encoding, done) => done(null, format[type]?.(data) || undefined),
    flush: (done) => done(null, format.end?.()),
  });
  if (format.begin) stream.push(format.begin());
  return stream;
}

// An error reaches the caller through the iterator.
const asGenerator = (start) => (source) => pipeline(source, formatter(start), () => {})[Symbol.asyncIterator]();

// The result may be called with or without new.
function asTransform(start) {
  return function reporter() {
    return formatter(start);
  };
}

const { dot, junit, spec, tap, lcov } = native.formats;
return { dot: asGenerator(dot), junit: asGenerator(junit), spec: asTransform(spec), tap: asGenerator(tap), lcov: asTransform(lcov) };
