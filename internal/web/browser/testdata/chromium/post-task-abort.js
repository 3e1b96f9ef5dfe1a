// An abort rejects the tasks that have not run.
const controller = new TaskController();
const { signal } = controller;
scheduler.postTask(() => console.log('must not run'), { signal }).catch((error) => console.log(error.name));
scheduler.postTask(() => controller.abort(), { priority: 'user-blocking' });
scheduler.postTask(() => {}, { signal: AbortSignal.abort('already') }).catch((reason) => console.log(reason));
console.log(signal.priority, signal instanceof AbortSignal);
