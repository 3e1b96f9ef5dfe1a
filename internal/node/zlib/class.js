// Makes one stream class. A native constructor cannot tell whether it was called with new.

const [Base, initialise] = native;
const { name } = initialise;

function Class(options) {
  if (this instanceof Class) return initialise(this, options);
  errors.deprecate('DEP0184', `Instantiating ${name} without the 'new' keyword has been deprecated.`);
  return new Class(options);
}

Object.setPrototypeOf(Class.prototype, Base.prototype);
return Object.defineProperty(Object.setPrototypeOf(Class, Base), 'name', { value: name });
