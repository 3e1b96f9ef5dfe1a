// Completion of commands, built-in modules, variables and properties. It never calls a function of the line.

const keywords = `async await break case catch class const continue default delete else false finally for function
  instanceof let new null return switch this throw true try typeof void while`.split(/\s+/);

const identifier = /^[A-Za-z_$][\w$]*$/;
const maxListedElements = 1e4;

function propertiesOf(value) {
  const names = [];
  for (let holder = Object(value); holder !== null; holder = Object.getPrototypeOf(holder)) {
    const isLong = Object.getOwnPropertyDescriptor(holder, 'length')?.value > maxListedElements ||
      (ArrayBuffer.isView(holder) && holder.byteLength > maxListedElements);
    if (!isLong) names.push(...Object.getOwnPropertyNames(holder));
  }
  return names.filter((name) => identifier.test(name));
}

function matching(stem, names) {
  return [[...new Set(names)].filter((name) => name.startsWith(stem)).sort(), stem];
}

// lookUp evaluates a dotted path in the server's scope.
return function complete(server, line, lookUp) {
  if (/^\s*\.\w*$/.test(line)) return matching(line.trim().slice(1), Object.keys(server.commands));

  const specifier = /\b(?:require|import)\(['"`](node:)?([\w/]*)$/.exec(line);
  if (specifier) return matching(specifier[2], require('module').builtinModules);

  const [typed] = /[\w$.]*$/.exec(line);
  const dot = typed.lastIndexOf('.');
  if (dot < 0) return matching(typed, [...keywords, ...server.declared, ...propertiesOf(lookUp('globalThis'))]);
  try {
    const path = typed.slice(0, dot);
    const value = lookUp(path);
    return matching(typed, value === undefined || value === null ? [] : propertiesOf(value).map((name) => `${path}.${name}`));
  } catch {
    return [[], typed];
  }
};
