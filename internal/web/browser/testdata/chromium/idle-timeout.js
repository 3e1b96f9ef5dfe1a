// When the loop is never idle, the timeout runs the callback as a task.
let done = false;
requestIdleCallback((deadline) => {
  done = true;
  console.log(deadline.didTimeout, deadline.timeRemaining());
}, { timeout: 20 });
(function spin() {
  if (!done) scheduler.postTask(spin);
})();
