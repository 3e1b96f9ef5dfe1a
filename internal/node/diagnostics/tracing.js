// tracingChannel. native is the diagnostics_channel module.

const { channel, Channel } = native;
const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

function channelFor(source, stage) {
  if (typeof source === 'string') return channel(`tracing:${source}:${stage}`);
  if (typeof source !== 'object' || source === null) {
    throw errors.invalidArgType('nameOrChannels', source, 'string', 'object', 'TracingChannel');
  }
  if (Object.getPrototypeOf(source[stage]) !== Channel.prototype && !(source[stage] instanceof Channel)) {
    throw errors.invalidArgType(`nameOrChannels.${stage}`, source[stage], 'Channel');
  }
  return source[stage];
}

class TracingChannel {
  constructor(source) {
    for (const stage of stages) {
      Object.defineProperty(this, stage, { __proto__: null, value: channelFor(source, stage) });
    }
  }

  get hasSubscribers() {
    return this.start.hasSubscribers || this.end.hasSubscribers || this.asyncStart.hasSubscribers ||
      this.asyncEnd.hasSubscribers || this.error.hasSubscribers;
  }

  subscribe(handlers) {
    for (const stage of stages) {
      if (handlers[stage]) this[stage].subscribe(handlers[stage]);
    }
  }

  unsubscribe(handlers) {
    return stages.filter((stage) => handlers[stage] && !this[stage].unsubscribe(handlers[stage])).length === 0;
  }

  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  // Runs the synchronous part of a traced call between start and end.
  #span(context, body) {
    return this.start.runStores(context, () => {
      try {
        return body();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(fn, context = {}, thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    return this.#span(context, () => (context.result = Reflect.apply(fn, thisArg, args)));
  }

  tracePromise(fn, context = {}, thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const settled = () => {
      this.asyncStart.publish(context);
      this.asyncEnd.publish(context);
    };
    return this.#span(context, () => Promise.resolve(Reflect.apply(fn, thisArg, args)).then(
      (result) => {
        context.result = result;
        settled();
        return result;
      },
      (error) => {
        this.#fail(context, error);
        settled();
        throw error;
      },
    ));
  }

  traceCallback(fn, position = -1, context = {}, thisArg, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, thisArg, args);
    const callback = errors.checkFunc(args.at(position), 'callback');
    const tracer = this;
    args.splice(position, 1, function traced(...outcome) {
      if (outcome[0]) tracer.#fail(context, outcome[0]);
      else context.result = outcome[1];
      return tracer.asyncStart.runStores(context, () => {
        try {
          return Reflect.apply(callback, this, outcome);
        } finally {
          tracer.asyncEnd.publish(context);
        }
      });
    });
    return this.#span(context, () => Reflect.apply(fn, thisArg, args));
  }
}

return function tracingChannel(nameOrChannels) {
  return new TracingChannel(nameOrChannels);
};
