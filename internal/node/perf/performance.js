// The performance object and the exports of perf_hooks. native is what timeline.js returns.

const { classes, internal, buffers, forbid, expose, addQueries, checkTimestamp, createEntry, notify, recordSince } = native;
const { now, timeOrigin, idleTime, loopStart, turns, isRecordable, createHistogram, monitorEventLoopDelay } = native.native;
const { PerformanceEntry, PerformanceMark, PerformanceMeasure } = classes;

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

const latestMarks = new Map();

function timeOf(mark) {
  if (typeof mark === 'number') return checkTimestamp(mark);
  const name = `${mark}`;
  if (typeof nodeTiming[name] === 'number') return nodeTiming[name];
  const entry = latestMarks.get(name);
  if (!entry) throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
  return entry.startTime;
}

// Works out [start, end] from the arguments of measure.
function spanOf(startOrOptions, endMark) {
  const options = typeof startOrOptions === 'object' ? startOrOptions ?? {} : { start: startOrOptions };
  const invalid = (message) => errors.typeError('ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);
  const [start, end, duration] = [options.start, endMark ?? options.end, options.duration]
    .map((mark) => (mark === undefined ? undefined : timeOf(mark)));
  if (options === startOrOptions && endMark !== undefined && (options.start ?? options.end) !== undefined) {
    throw invalid('endMark must not be specified');
  }
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid('Must not have options.start, options.end, and options.duration specified');
  }
  if (duration === undefined || (start ?? end) === undefined) return [start ?? 0, end ?? now()];
  return start === undefined ? [end - duration, end] : [start, start + duration];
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
  if (overflow.length === 0 && buffers.resource.length < resourceLimit) {
    buffers.resource.push(entry);
  } else if (overflow.push(entry) === 1) {
    require('timers').setImmediate(drainOverflow);
  }
}

// Offers listeners the chance to make room, and drops what still does not fit.
function drainOverflow() {
  while (overflow.length > 0) {
    if (buffers.resource.length >= resourceLimit) performance.dispatchEvent(new Event('resourcetimingbufferfull'));
    const moved = overflow.splice(0, Math.max(resourceLimit - buffers.resource.length, 0));
    if (moved.length === 0) overflow.length = 0;
    buffers.resource.push(...moved);
  }
}

function keep(entry) {
  buffers[entry.entryType].push(entry);
  return notify(entry);
}

function clear(type, name) {
  buffers[type] = name === undefined ? [] : buffers[type].filter((entry) => entry.name !== `${name}`);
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

  mark(...args) {
    const mark = new PerformanceMark(...args);
    latestMarks.set(mark.name, mark);
    return keep(mark);
  }

  measure(name, startOrOptions, endMark) {
    errors.checkString(name, 'name');
    const [start, end] = spanOf(startOrOptions, endMark);
    const detail = startOrOptions?.detail == null ? null : structuredClone(startOrOptions.detail);
    return keep(createEntry(PerformanceMeasure, name, 'measure', start, end - start, detail));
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

  clearMarks(name) {
    if (name === undefined) latestMarks.clear();
    else latestMarks.delete(`${name}`);
    clear('mark', name);
  }

  clearMeasures(name) { clear('measure', name); }
  clearResourceTimings(name) { clear('resource', name); }

  toJSON() {
    return { nodeTiming, timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }
}

Object.assign(Performance.prototype, { now, eventLoopUtilization, timerify });
addQueries(Performance, () => Object.values(buffers).flat());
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
  }),
};
