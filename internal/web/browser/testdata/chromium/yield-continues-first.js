// A continuation runs ahead of the tasks of its priority, which it inherits.
for (const priority of ['background', 'user-visible']) {
  scheduler.postTask(async () => {
    console.log(priority, 'begins');
    scheduler.postTask(() => console.log('visible task from', priority));
    await scheduler.yield();
    console.log(priority, 'continues');
  }, { priority });
  scheduler.postTask(() => console.log(priority, 'second'), { priority });
}
