// The Prioritized Task Scheduling API: scheduler.postTask, scheduler.yield and TaskController.
const { Event, defineHandler, defineInterface, dispatchTrusted } = require('#event-target');
const { addAbortListener } = require('events');

// Lower ranks run first. A continuation ranks just ahead of the tasks of its priority.
const RANKS = new Map([['user-blocking', 1], ['user-visible', 3], ['background', 5]]);

// The priority of each TaskSignal, and the functions that move its tasks.
const signals = new WeakMap();

function checkPriority(priority) {
  if (!RANKS.has(`${priority}`)) throw new TypeError(`The provided value '${priority}' is not a valid enum value of type TaskPriority.`);
  return `${priority}`;
}

class TaskSignal extends AbortSignal {
  get priority() { return signals.get(this).priority; }
}

class TaskPriorityChangeEvent extends Event {
  #previous;

  constructor(type, init) {
    super(type, init);
    this.#previous = checkPriority(init.previousPriority);
  }

  get previousPriority() { return this.#previous; }
}

class TaskController extends AbortController {
  constructor({ priority = 'user-visible' } = {}) {
    super();
    Object.setPrototypeOf(this.signal, TaskSignal.prototype);
    signals.set(this.signal, { priority: checkPriority(priority), followers: new Set() });
  }

  setPriority(priority) {
    const state = signals.get(this.signal);
    const previousPriority = state.priority;
    state.priority = checkPriority(priority);
    if (state.priority === previousPriority) return;
    for (const follow of state.followers) follow();
    dispatchTrusted(this.signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
  }
}

// Queues run as a task, and rejects instead if the signal aborts before it has finished.
function schedule(kind, { priority, signal }, delay, run, reject) {
  signal?.throwIfAborted();
  const source = priority === undefined ? signals.get(signal) : undefined;
  const rank = () => RANKS.get(priority ?? source?.priority ?? 'user-visible') - (kind === 'yield' ? 1 : 0);
  const follow = () => native.setPriority(task, rank());
  const listening = signal && addAbortListener(signal, () => {
    source?.followers.delete(follow);
    native.cancelTask(task);
    reject(signal.reason);
  });
  const task = native.queueTask(kind, () => {
    source?.followers.delete(follow);
    try {
      run();
    } catch (error) {
      reject(error);
    }
    listening?.[Symbol.dispose]();
  }, rank(), delay);
  source?.followers.add(follow);
}

class Scheduler {
  postTask(callback, options = undefined) {
    return new Promise((resolve, reject) => {
      errors.checkFunc(callback, 'callback');
      const { priority, signal, delay = 0 } = options ?? {};
      const state = { priority: priority === undefined ? undefined : checkPriority(priority), signal };
      errors.checkSignal(signal, 'options.signal');
      errors.checkInt(Math.trunc(delay), 'options.delay', 0, 2 ** 31 - 1);
      schedule('postTask', state, delay, () => {
        native.bequeath(state);
        resolve(callback());
      }, reject);
    });
  }

  yield() {
    return new Promise((resolve, reject) => schedule('yield', native.inherited() ?? {}, 0, resolve, reject));
  }
}

defineHandler(TaskSignal.prototype, 'prioritychange');
[TaskSignal, TaskPriorityChangeEvent, TaskController, Scheduler].forEach(defineInterface);

return { scheduler: new Scheduler(), TaskController, TaskSignal, TaskPriorityChangeEvent };
