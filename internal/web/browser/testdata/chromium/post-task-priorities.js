// Posted tasks run by priority, and a timer ranks with the user-visible ones.
const post = (priority, name) => scheduler.postTask(() => console.log(priority, name), { priority });
post('background', 1);
post('user-visible', 1);
setTimeout(() => console.log('timer'));
post('user-blocking', 1);
post('background', 2);
post(undefined, 2);
post('user-blocking', 2);
