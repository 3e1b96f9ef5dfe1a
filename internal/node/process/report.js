// process.report. native returns the process's resource limits.

const fs = require('fs');
const os = require('os');
const { threadId } = require('worker_threads');

const settings = {
  directory: '',
  filename: '',
  compact: false,
  excludeNetwork: false,
  signal: 'SIGUSR2',
  reportOnFatalError: false,
  reportOnSignal: false,
  reportOnUncaughtException: false,
  excludeEnv: false,
};
let reportsWritten = 0;

// gonode links no C library. Packages ask so as to choose a program to run, so the answer is the system's.
function systemLibrary() {
  try {
    const glibc = /ldd \(.*\) (\d+\.\d+)/.exec(fs.readFileSync('/usr/bin/ldd', 'latin1'))?.[1];
    if (glibc) return { glibc, sharedObjects: [] };
  } catch {
    // Without glibc's script, it may be musl.
  }
  return { sharedObjects: fs.existsSync('/lib') ? fs.globSync('/lib/ld-musl-*') : [] };
}

function networkInterfaces() {
  return Object.entries(os.networkInterfaces()).flatMap(([name, addresses]) =>
    addresses.map(({ internal, mac, address, netmask, family, scopeid }) => ({ name, internal, mac, address, netmask, family, scopeid })));
}

function header(occasion, glibc) {
  const now = new Date();
  return {
    reportVersion: 5,
    ...occasion,
    dumpEventTime: now.toISOString().replace(/\.\d+/, ''),
    dumpEventTimeStamp: `${now.getTime()}`,
    processId: process.pid,
    threadId,
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    glibcVersionRuntime: glibc,
    wordSize: process.arch.includes('64') ? 64 : 32,
    arch: process.arch,
    platform: process.platform,
    componentVersions: process.versions,
    release: process.release,
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    cpus: os.cpus().map(({ model, speed, times }) => ({ model, speed, ...times })),
    networkInterfaces: settings.excludeNetwork ? undefined : networkInterfaces(),
    host: os.hostname(),
  };
}

function javascriptStack(error) {
  const [message, ...frames] = `${error?.stack ?? 'No stack.'}`.split('\n');
  const properties = Object.entries(Object(error)).map(([name, value]) => [name, require('util').format('%s', value)]);
  return { message, stack: frames.map((frame) => frame.trim()), errorProperties: Object.fromEntries(properties) };
}

function javascriptHeap() {
  const heap = require('v8').getHeapStatistics();
  return {
    totalMemory: heap.total_heap_size,
    totalCommittedMemory: heap.total_physical_size,
    availableMemory: heap.total_available_size,
    usedMemory: heap.used_heap_size,
    memoryLimit: heap.heap_size_limit,
    externalMemory: heap.external_memory,
  };
}

function resourceUsage() {
  const usage = process.resourceUsage();
  const user = usage.userCPUTime / 1e6;
  const kernel = usage.systemCPUTime / 1e6;
  const percent = (seconds) => (100 * seconds) / Math.max(process.uptime(), 1);
  return {
    free_memory: os.freemem(),
    total_memory: os.totalmem(),
    rss: process.memoryUsage.rss(),
    constrained_memory: process.constrainedMemory(),
    available_memory: process.availableMemory(),
    userCpuSeconds: user,
    kernelCpuSeconds: kernel,
    cpuConsumptionPercent: percent(user + kernel),
    userCpuConsumptionPercent: percent(user),
    kernelCpuConsumptionPercent: percent(kernel),
    maxRss: usage.maxRSS * 1024,
    pageFaults: { IORequired: usage.majorPageFault, IONotRequired: usage.minorPageFault },
    fsActivity: { reads: usage.fsRead, writes: usage.fsWrite },
  };
}

function reportText(occasion, error) {
  const userLimits = native();
  const { glibc, sharedObjects } = systemLibrary();
  const report = {
    header: header(occasion, glibc),
    javascriptStack: javascriptStack(error),
    javascriptHeap: javascriptHeap(),
    resourceUsage: resourceUsage(),
    environmentVariables: settings.excludeEnv ? undefined : { ...process.env },
    userLimits,
    sharedObjects,
  };
  return JSON.stringify(report, null, settings.compact ? 0 : 2);
}

function defaultFilename() {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  return `report.${stamp}.${process.pid}.${threadId}.${`${++reportsWritten}`.padStart(3, '0')}.json`;
}

function write(event, trigger, error, name) {
  const filename = name || settings.filename || defaultFilename();
  const text = `${reportText({ event, trigger, filename }, error)}\n`;
  if (filename === 'stdout' || filename === 'stderr') {
    process[filename].write(text);
    return filename;
  }
  try {
    fs.writeFileSync(settings.directory ? `${settings.directory}/${filename}` : filename, text);
  } catch (failure) {
    if (!failure.syscall) throw failure;
    process.stderr.write(`\nFailed to open Node.js report file: ${filename} (errno: ${-failure.errno})\n`);
    return '';
  }
  process.stderr.write(`\nWriting Node.js report to file: ${filename}\nNode.js report completed\n`);
  return filename;
}

const errorOrHere = (error) => (error === undefined ? errors.error('ERR_SYNTHETIC', 'JavaScript Callstack') : errors.checkObject(error, 'err'));
const onSignal = (signal) => write(signal, 'Signal');

function onUncaught(error) {
  if (process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback()) return;
  write(`${error?.message ?? 'Exception'}`, 'Exception', error);
}

function configure(name, value) {
  (typeof settings[name] === 'string' ? errors.checkString : errors.checkBool)(value, name);
  if (name === 'reportOnFatalError' && value) throw errors.unsupported('process.report.reportOnFatalError');
  if (name === 'signal' && !Object.hasOwn(os.constants.signals, value)) {
    throw errors.typeError('ERR_UNKNOWN_SIGNAL', `Unknown signal: ${value}`);
  }
  process.off(settings.signal, onSignal).off('uncaughtExceptionMonitor', onUncaught);
  settings[name] = value;
  if (settings.reportOnSignal) process.on(settings.signal, onSignal);
  if (settings.reportOnUncaughtException) process.on('uncaughtExceptionMonitor', onUncaught);
}

const report = {
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) return write('JavaScript API', 'API', file);
    if (file !== undefined) errors.checkString(file, 'file');
    return write('JavaScript API', 'API', errorOrHere(error), file);
  },
  getReport(error) {
    return JSON.parse(reportText({ event: 'JavaScript API', trigger: 'GetReport', filename: null }, errorOrHere(error)));
  },
};
for (const name of Object.keys(settings)) {
  Object.defineProperty(report, name, {
    enumerable: true,
    configurable: true,
    get: () => settings[name],
    set(value) { configure(name, value); },
  });
}
return report;
