// node:test/reporters: the formats, as steps of a pipeline. native offers them.

const { Transform } = require('stream');

function asGenerator(start) {
  return async function* reporter(source) {
    const format = start();
    if (format.begin) yield format.begin();
    for await (const { type, data } of source) {
      const text = format[type]?.(data);
      if (text) yield text;
    }
    if (format.end) yield format.end();
  };
}

// The result may be called with or without new.
function asTransform(start) {
  return function reporter() {
    const format = start();
    return new Transform({
      writableObjectMode: true,
      transform: ({ type, data }, encoding, done) => done(null, format[type]?.(data) || undefined),
    });
  };
}

const { dot, junit, spec, tap, lcov } = native.formats;
return { dot: asGenerator(dot), junit: asGenerator(junit), spec: asTransform(spec), tap: asGenerator(tap), lcov: asTransform(lcov) };
