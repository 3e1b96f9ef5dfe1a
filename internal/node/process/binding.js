// process.binding: the parts of Node's internal modules that packages read, made from the public ones.
const builtinNames = native;

const builders = {
  __proto__: null,

  // Node gives each module's source. Packages use only the names.
  natives: () => Object.fromEntries(builtinNames.map((name) => [name.replace(/^node:/, ''), ''])),

  spawn_sync: () => require('#spawn-sync'),

  buffer() {
    const { kMaxLength, kStringMaxLength } = require('buffer');
    return { kMaxLength, kStringMaxLength };
  },

  constants: () => ({
    os: require('os').constants,
    fs: require('fs').constants,
    crypto: require('crypto').constants,
    zlib: require('zlib').constants,
  }),

  util: () => ({ ...require('util').types }),

  uv() {
    const { getSystemErrorMap, getSystemErrorName } = require('util');
    const codes = [...getSystemErrorMap()].map(([number, [name]]) => [`UV_${name}`, number]);
    return { errname: getSystemErrorName, getErrorMap: getSystemErrorMap, ...Object.fromEntries(codes) };
  },
};

// Node has these too, but they expose its C++ objects.
const UNSUPPORTED = `async_wrap cares_wrap config contextify crypto fs fs_event_wrap icu inspector js_stream os pipe_wrap
  process_wrap signal_wrap stream_wrap tcp_wrap tls_wrap tty_wrap udp_wrap url v8 zlib`.split(/\s+/);

const built = { __proto__: null };

return function binding(name) {
  if (name in builders) return built[name] ??= builders[name]();
  if (UNSUPPORTED.includes(name)) throw errors.unsupported(`process.binding('${name}')`);
  throw new Error(`No such module: ${name}`);
};
