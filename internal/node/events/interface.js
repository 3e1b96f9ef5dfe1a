// Helpers for scripts that define web interfaces, together with what Go offers them.

function invalidThis(type) {
  return errors.typeError('ERR_INVALID_THIS', `Value of "this" must be of type ${type}`);
}

// Gives a class the enumerable members and the tag of a Web IDL interface.
function defineInterface(constructor) {
  for (const name of Object.getOwnPropertyNames(constructor.prototype)) {
    if (name !== 'constructor') Object.defineProperty(constructor.prototype, name, { enumerable: true });
  }
  Object.defineProperty(constructor.prototype, Symbol.toStringTag, { value: constructor.name, configurable: true });
}

function describe(object, fields, depth, options, inspect) {
  const { name } = object.constructor;
  if (depth < 0) return name;
  return `${name} ${inspect(fields, { ...options, depth: options.depth === null ? null : options.depth - 1 })}`;
}

return { ...native, defineInterface, describe, invalidThis };
