// The everyday calls of node:path.
const path = require('node:path');
let length = 0;
for (let i = 0; i < 100000; i++) {
  const file = path.join('/srv/app', 'public', '../assets', `image-${i}.png`);
  length += path.resolve('/srv', file).length + path.relative('/srv/app/views', file).length + path.parse(file).name.length;
  length += path.dirname(file).length + path.basename(file).length + path.extname(file).length;
}
console.log(length);
