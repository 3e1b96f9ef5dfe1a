// Tasks follow their signal to a new priority, unless they have one of their own.
const controller = new TaskController({ priority: 'background' });
const { signal } = controller;
signal.onprioritychange = (event) => console.log(event.previousPriority, 'to', signal.priority);
scheduler.postTask(() => console.log('plain'));
scheduler.postTask(() => console.log('fixed'), { signal, priority: 'background' });
scheduler.postTask(() => console.log('promoted'), { signal });
controller.setPriority('user-blocking');
