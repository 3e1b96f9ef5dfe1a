// The promise takes the result or the exception of the task.
scheduler.postTask(() => 42).then((value) => console.log('value', value));
scheduler.postTask(() => { throw new Error('thrown'); }).catch((error) => console.log(error.message));
scheduler.postTask(() => {}, { priority: 'urgent' }).catch((error) => console.log(error.name));
scheduler.postTask(() => console.log('delayed'), { priority: 'user-blocking', delay: 100 });
