// Deeply nested timers wait 4 ms, so a posted task that is queued later overtakes them.
function nest(level) {
  let first;
  setTimeout(() => {
    first ??= 'timer';
    console.log('level', level, first, 'first');
    if (level < 9) nest(level + 1);
  });
  scheduler.postTask(() => { first ??= 'task'; });
}
nest(1);
