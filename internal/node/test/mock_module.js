// mock.module, on the module hooks. native offers caller and resolveImport.

const { createRequire, registerHooks } = require('module');
const { pathToFileURL } = require('url');

const scheme = 'node-test-mock:';
const mocks = new Map(); // by the URL that each stands in for
const copies = []; // the mock of each URL in the scheme, which holds its index
let hooks;

// The source of a mock reaches its exports through this.
const exportsKey = 'gonode.test.mockExports';
Object.defineProperty(process, Symbol.for(exportsKey), { value: (index) => copies[index].exports });

function sourceOf(index, isRequired) {
  const { exports } = copies[index];
  const preamble = `const given = require('process')[Symbol.for('${exportsKey}')](${index});`;
  if (isRequired) return `${preamble} const { default: whole = {}, ...named } = given; module.exports = Object.assign(whole, named);`;
  const names = Object.keys(exports).map((name) => JSON.stringify(name));
  const statements = names.map((name, i) => `const value${i} = given[${name}]; export { value${i} as ${name} };`);
  return `import { getBuiltinModule as require } from 'node:process'; ${preamble} ${statements.join(' ')}`;
}

function resolve(specifier, context, nextResolve) {
  const resolved = nextResolve(specifier, context);
  const mock = mocks.get(resolved.url);
  if (!mock || context.parentURL?.startsWith(scheme)) return resolved;
  // A new URL makes a new instance of the module.
  if (!mock.cache || mock.index === undefined) mock.index = copies.push(mock) - 1;
  return { url: `${scheme}${mock.index}` };
}

function load(url, context, nextLoad) {
  if (!url.startsWith(scheme)) return nextLoad(url, context);
  const isRequired = context.conditions.includes('require');
  return { format: isRequired ? 'commonjs' : 'module', source: sourceOf(url.slice(scheme.length), isRequired), shortCircuit: true };
}

// A package may give import and require different files.
function urlsOf(specifier) {
  const parent = native.caller()?.file ?? `${process.cwd()}/`;
  const attempts = [
    () => native.resolveImport(specifier, pathToFileURL(parent).href),
    () => pathToFileURL(createRequire(parent).resolve(specifier)).href,
  ];
  const urls = [];
  const failures = [];
  for (const attempt of attempts) {
    try {
      urls.push(attempt());
    } catch (error) {
      failures.push(error);
    }
  }
  if (urls.length === 0) throw failures[0];
  return urls;
}

return function mockModule(specifier, options = {}) {
  if (!(specifier instanceof URL)) errors.checkString(specifier, 'specifier');
  const { cache = false, namedExports = {} } = errors.checkObject(options, 'options');
  const exports = { ...errors.checkObject(options.exports ?? namedExports, 'options.namedExports') };
  if ('defaultExport' in options) exports.default = options.defaultExport;
  const mock = { exports, cache: errors.checkBool(cache, 'options.cache') };

  // Resolving must see past the mocks.
  hooks?.deregister();
  let urls = [];
  try {
    urls = urlsOf(`${specifier}`);
    if (urls.some((url) => mocks.has(url))) {
      throw errors.error('ERR_INVALID_STATE', `Invalid state: Cannot mock '${specifier}'. The module is already mocked.`);
    }
    for (const url of urls) mocks.set(url, mock);
  } finally {
    hooks = mocks.size > 0 ? registerHooks({ resolve, load }) : undefined;
  }

  return {
    restore() {
      for (const url of urls.splice(0)) mocks.delete(url);
      if (mocks.size === 0) hooks?.deregister();
    },
  };
};
