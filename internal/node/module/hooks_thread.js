// Both ends of the thread that runs register's hooks. They may await, and the loader
// may not, so it blocks until that thread replies. native offers the chains.

const threads = require('worker_threads');

const exitUnsettled = 13;

function start() {
  const { port1: port, port2 } = new threads.MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const options = { eval: true, workerData: { port: port2, replied }, transferList: [port2] };
  new threads.Worker('', native.markAsHooksThread(options)).unref();

  let latest = 0;

  function receive() {
    let received;
    while (!(received = threads.receiveMessageOnPort(port))) {
      // Short waits let a host interrupt the script.
      Atomics.wait(replied, 0, 0, 50);
      Atomics.store(replied, 0, 0);
    }
    return received.message;
  }

  function request(method, args, transferList) {
    port.postMessage({ id: ++latest, method, args }, transferList);
    // An uncaught exception has no id. It fails a request, whose own reply then comes too late.
    let message = receive();
    while (message.id < latest) message = receive();
    if ('exitCode' in message) process.exit(message.exitCode);
    if ('thrown' in message) throw message.properties ? Object.assign(message.thrown, message.properties) : message.thrown;
    return message.result;
  }

  return { request, steps: [] };
}

function serve() {
  const { port, replied } = threads.workerData;
  const { runChain, defaultLoad } = native.chains;
  const registered = [];

  // CommonJS that no hook gives a source is left to require.
  function loadUnlessCommonJS(url, context) {
    const loaded = defaultLoad(url, context);
    return loaded.format === 'commonjs' ? { ...loaded, source: null } : loaded;
  }

  const methods = {
    async resolve(specifier, context) {
      const { url, format, importAttributes } = await runChain(registered, 'resolve', specifier, context, native.resolve, true);
      return { url, format, importAttributes };
    },

    async load(url, context) {
      const { format, source, shortCircuit } = await runChain(registered, 'load', url, context, loadUnlessCommonJS, true);
      return { format, source, shortCircuit };
    },

    // Returns the steps that now have hooks.
    async register(specifier, parentURL, data) {
      const { url } = await methods.resolve(specifier, { conditions: native.conditions(), importAttributes: {}, parentURL });
      const { initialize, resolve, load } = await native.import(url);
      registered.push({ resolve, load });
      await initialize?.(data);
      return ['resolve', 'load'].filter((step) => registered.some((hooks) => hooks[step]));
    },
  };

  function reply(message) {
    port.postMessage(message);
    port.ref();
    Atomics.store(replied, 0, 1);
    Atomics.notify(replied, 0);
  }

  // A clone of an error lacks its code and the like.
  function replyWithFailure(thrown, id) {
    const properties = thrown instanceof Error ? Object.entries(thrown).filter(([, value]) => Object(value) !== value) : undefined;
    try {
      reply({ id, thrown, properties: properties && Object.fromEntries(properties) });
    } catch {
      reply({ id, thrown: errors.describe(thrown) });
    }
  }

  port.on('message', ({ id, method, args }) => {
    port.unref(); // So that a hook which can never settle is noticed.
    methods[method](...args).then((result) => reply({ id, result })).catch((thrown) => replyWithFailure(thrown, id));
  });
  process.on('beforeExit', () => process.exit(exitUnsettled));
  process.on('uncaughtException', (thrown) => replyWithFailure(thrown));
  process.on('exit', (exitCode) => reply({ exitCode }));
}

return { start, serve };
