// Overdue timers run by deadline, and take their place in the queue when the loop notices them.
for (const delay of [60, 20, 40]) setTimeout(() => console.log(delay), delay);
for (const end = performance.now() + 80; performance.now() < end;);
setTimeout(() => console.log('queued last'));
