// process.finalization: callbacks for objects that are still alive when the script ends.
const entries = { exit: new Set(), beforeExit: new Set() };
const listening = {};
const collected = new FinalizationRegistry(({ event, entry }) => entries[event].delete(entry));

function register(event, object, callback) {
  errors.checkObject(object, 'obj');
  const entry = { ref: new WeakRef(object), callback };
  entries[event].add(entry);
  collected.register(object, { event, entry });
  if (listening[event]) return;
  listening[event] = true;
  process.prependListener(event, () => {
    const due = [...entries[event]];
    entries[event].clear();
    for (const each of due) {
      const alive = each.ref.deref();
      if (alive) each.callback.call(undefined, alive, event);
    }
  });
}

return {
  register: (object, callback) => register('exit', object, callback),
  registerBeforeExit: (object, callback) => register('beforeExit', object, callback),
  unregister(object) {
    for (const set of Object.values(entries)) {
      for (const entry of set) if (entry.ref.deref() === object) set.delete(entry);
    }
  },
};
