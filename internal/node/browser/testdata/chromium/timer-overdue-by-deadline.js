// Overdue timers run by deadline, after a task that was queued while they waited to be noticed.
for (const delay of [60, 20, 40]) setTimeout(() => console.log(delay), delay);
for (const end = performance.now() + 80; performance.now() < end;);
setTimeout(() => console.log('queued last'));
