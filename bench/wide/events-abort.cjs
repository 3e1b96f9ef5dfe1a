// An AbortController for each task, and events on an EventTarget.
const target = new EventTarget();
let count = 0;
target.addEventListener('ping', () => count++);
for (let i = 0; i < 20000; i++) {
  const controller = new AbortController();
  controller.signal.addEventListener('abort', () => count++, { once: true });
  if (i % 2) controller.abort();
  target.dispatchEvent(new Event('ping'));
}
console.log(count);
