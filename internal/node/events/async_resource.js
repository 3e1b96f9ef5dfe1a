const EventEmitter = require('events');

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(options = undefined) {
    const settings = typeof options === 'string' ? { name: options } : options;
    if (new.target === EventEmitterAsyncResource) errors.checkString(settings?.name, 'options.name');
    super(settings);
    this.#resource = new (require('async_hooks').AsyncResource)(settings?.name || new.target.name, settings);
    this.#resource.eventEmitter = this;
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() { this.#resource.emitDestroy(); }
  get asyncId() { return this.#resource.asyncId(); }
  get triggerAsyncId() { return this.#resource.triggerAsyncId(); }
  get asyncResource() { return this.#resource; }
}

return EventEmitterAsyncResource;
