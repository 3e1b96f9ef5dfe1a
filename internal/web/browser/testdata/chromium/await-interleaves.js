// Async functions take turns at each await, all before the next task.
setTimeout(() => console.log('timer'));
async function count(name) {
  for (let i = 0; i < 3; i++) console.log(name, await i);
}
count('a').then(() => console.log('a done'));
count('b');
