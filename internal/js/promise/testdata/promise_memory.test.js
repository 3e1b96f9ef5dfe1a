// A long chain of pending promises stays small.
let p = Promise.resolve(0);
for (let i = 0; i < 300000; i++) p = p.then(x => x + 1);
p.then(n => console.log(n, process.resourceUsage().maxRSS < 300 * 1024 ? 'under 300 MB' : 'over 300 MB'));
