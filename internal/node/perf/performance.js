// The performance object and the exports of perf_hooks. native is what timeline.js returns.

const { classes, forbid, expose, addQueries, notify } = native;
const { now, timeOrigin, idleTime, loopStart, turns, isRecordable, createHistogram, monitorEventLoopDelay } = native.native;
const { internal, mark, measure, recordSince, keep, count, clear } = native.native;
const { PerformanceEntry } = classes;

class PerformanceNodeTiming extends PerformanceEntry {
  // The runtime starts in one step, so its stages all coincide with the origin.
  nodeStart = 0;
  v8Start = 0;
  environment = 0;
  bootstrapComplete = 0;

  get duration() { return now(); }
  get loopStart() { return loopStart(); }
  get loopExit() { return process._exiting ? now() : -1; }
  get idleTime() { return idleTime(); }
  get uvMetricsInfo() { return { loopCount: turns() }; }
}

const nodeTiming = new (expose(PerformanceNodeTiming))(internal, 'node', 'node', 0, 0);
native.nodeTiming = nodeTiming;

class PerformanceResourceTiming extends PerformanceEntry {
  #fields;

  constructor(token, timing, url, initiatorType, cacheMode, responseStatus, deliveryType) {
    forbid(token);
    super(token, url, 'resource', timing.startTime, timing.endTime - timing.startTime);
    const connection = timing.finalConnectionTimingInfo;
    const headerSize = 300; // the figure that Resource Timing prescribes
    this.#fields = {
      initiatorType,
      nextHopProtocol: connection?.ALPNNegotiatedProtocol,
      workerStart: timing.finalServiceWorkerStartTime,
      redirectStart: timing.redirectStartTime,
      redirectEnd: timing.redirectEndTime,
      fetchStart: timing.postRedirectStartTime,
      domainLookupStart: connection?.domainLookupStartTime,
      domainLookupEnd: connection?.domainLookupEndTime,
      connectStart: connection?.connectionStartTime,
      connectEnd: connection?.connectionEndTime,
      secureConnectionStart: connection?.secureConnectionStartTime,
      requestStart: timing.finalNetworkRequestStartTime,
      responseStart: timing.finalNetworkResponseStartTime,
      responseEnd: timing.endTime,
      transferSize: cacheMode === 'local' ? 0 : timing.encodedBodySize + headerSize,
      encodedBodySize: timing.encodedBodySize,
      decodedBodySize: timing.decodedBodySize,
      deliveryType,
      responseStatus,
    };
  }

  static {
    for (const key of Object.keys(new this(internal, {}).#fields)) {
      Object.defineProperty(this.prototype, key, { get() { return this.#fields[key]; }, configurable: true });
    }
  }
}

function eventLoopUtilization(later, earlier) {
  if (loopStart() < 0) return { idle: 0, active: 0, utilization: 0 };
  let idle = idleTime();
  let active = now() - loopStart() - idle;
  if (earlier) [idle, active] = [later.idle - earlier.idle, later.active - earlier.active];
  else if (later) [idle, active] = [idle - later.idle, active - later.active];
  return { idle, active, utilization: active / (idle + active) };
}

function timerify(fn, options = {}) {
  errors.checkFunc(fn, 'fn');
  const { histogram } = errors.checkObject(options, 'options');
  if (histogram !== undefined && !isRecordable(histogram)) {
    throw errors.invalidArgType('options.histogram', histogram, 'RecordableHistogram');
  }
  function timerified(...args) {
    const start = now();
    const record = () => {
      const entry = Object.assign(recordSince(fn.name, 'function', start, args), args);
      histogram?.record(Math.max(Math.ceil(entry.duration * 1e6), 1));
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(record);
    record();
    return result;
  }
  return Object.defineProperties(timerified, {
    name: { value: `timerified ${fn.name}`, enumerable: true },
    length: { value: fn.length, enumerable: true },
  });
}

let resourceLimit = 250;
const overflow = [];

function bufferResource(entry) {
  if (overflow.length === 0 && count('resource') < resourceLimit) {
    keep(entry);
  } else if (overflow.push(entry) === 1) {
    require('timers').setImmediate(drainOverflow);
  }
}

// Offers listeners the chance to make room, and drops what still does not fit.
function drainOverflow() {
  while (overflow.length > 0) {
    if (count('resource') >= resourceLimit) performance.dispatchEvent(new Event('resourcetimingbufferfull'));
    const moved = overflow.splice(0, Math.max(resourceLimit - count('resource'), 0));
    if (moved.length === 0) overflow.length = 0;
    moved.forEach(keep);
  }
}

class Performance extends EventTarget {
  #onBufferFull = null;

  constructor(token) {
    forbid(token);
    super();
  }

  get timeOrigin() { return timeOrigin; }
  get nodeTiming() { return nodeTiming; }
  get onresourcetimingbufferfull() { return this.#onBufferFull; }

  set onresourcetimingbufferfull(listener) {
    if (this.#onBufferFull) this.removeEventListener('resourcetimingbufferfull', this.#onBufferFull);
    this.#onBufferFull = listener;
    if (listener) this.addEventListener('resourcetimingbufferfull', listener);
  }

  markResourceTiming(timing, url, initiatorType, global, cacheMode, bodyInfo, status, deliveryType = '') {
    const entry = new PerformanceResourceTiming(internal, timing, url, initiatorType, cacheMode, status, deliveryType);
    bufferResource(entry);
    return notify(entry);
  }

  setResourceTimingBufferSize(...args) {
    if (args.length === 0) throw errors.missingArgs('maxSize');
    resourceLimit = args[0] >>> 0;
  }

  clearMarks(name) { clear('mark', name); }
  clearMeasures(name) { clear('measure', name); }
  clearResourceTimings(name) { clear('resource', name); }

  toJSON() {
    return { nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }
}

Object.assign(Performance.prototype, { now, mark, measure, eventLoopUtilization, timerify });
addQueries(Performance, () => undefined);
const performance = new (expose(Performance))(internal);

return {
  Performance,
  ...classes,
  PerformanceResourceTiming: expose(PerformanceResourceTiming),
  monitorEventLoopDelay,
  eventLoopUtilization,
  timerify,
  createHistogram,
  performance,
  constants: Object.freeze({
    NODE_PERFORMANCE_GC_MINOR: 1,
    NODE_PERFORMANCE_GC_MAJOR: 4,
    NODE_PERFORMANCE_GC_INCREMENTAL: 8,
    NODE_PERFORMANCE_GC_WEAKCB: 16,
    NODE_PERFORMANCE_GC_FLAGS_NO: 0,
    NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
    NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
    NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
    NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
    NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
    NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
  }),
};
