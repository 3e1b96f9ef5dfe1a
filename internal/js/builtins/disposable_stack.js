const hidden = (value) => ({ value, writable: true, configurable: true });

function SuppressedError(error, suppressed, message) {
  const self = Reflect.construct(Error, [message], new.target ?? SuppressedError);
  return Object.defineProperties(self, { error: hidden(error), suppressed: hidden(suppressed) });
}
Object.setPrototypeOf(SuppressedError, Error);
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
Object.defineProperties(SuppressedError.prototype, { name: hidden('SuppressedError'), message: hidden('') });

// The two stacks differ only in which method they look for, and in awaiting it.
function defineStack(name, symbol, methodName, run) {
  const checkFunction = (value) => {
    if (typeof value !== 'function') throw new TypeError(`${String(value)} is not a function`);
    return value;
  };

  class Stack {
    #actions = [];

    get disposed() {
      return this.#actions === null;
    }

    #open() {
      if (this.disposed) throw new ReferenceError(`Cannot use an already-disposed ${name}`);
      return this.#actions;
    }

    use(value) {
      const actions = this.#open();
      if (value != null) {
        const method = checkFunction(value[symbol] ?? value[Symbol.dispose]);
        actions.push(() => method.call(value));
      }
      return value;
    }

    adopt(value, onDispose) {
      checkFunction(onDispose);
      this.#open().push(() => onDispose(value));
      return value;
    }

    defer(onDispose) {
      this.#open().push(checkFunction(onDispose));
    }

    move() {
      const moved = new Stack();
      moved.#actions = this.#open();
      this.#actions = null;
      return moved;
    }

    [methodName]() {
      const actions = this.#actions ?? [];
      this.#actions = null;
      return run(actions.reverse());
    }
  }

  Object.defineProperty(Stack, 'name', { value: name });
  Object.defineProperty(Stack.prototype, symbol, hidden(Stack.prototype[methodName]));
  Object.defineProperty(Stack.prototype, Symbol.toStringTag, { value: name, configurable: true });
  return Stack;
}

function throwAll(errors) {
  if (errors.length === 0) return;
  throw errors.reduce((earlier, later) => new SuppressedError(later, earlier, 'An error was suppressed during disposal'));
}

const DisposableStack = defineStack('DisposableStack', Symbol.dispose, 'dispose', (actions) => {
  const errors = [];
  for (const action of actions) {
    try {
      action();
    } catch (error) {
      errors.push(error);
    }
  }
  throwAll(errors);
});

const AsyncDisposableStack = defineStack('AsyncDisposableStack', Symbol.asyncDispose, 'disposeAsync', async (actions) => {
  const errors = [];
  for (const action of actions) {
    try {
      await action();
    } catch (error) {
      errors.push(error);
    }
  }
  throwAll(errors);
});

return { SuppressedError, DisposableStack, AsyncDisposableStack };
