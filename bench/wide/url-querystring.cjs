// querystring and the legacy url.parse.
const querystring = require('node:querystring');
const url = require('node:url');
process.noDeprecation = true;
let length = 0;
for (let i = 0; i < 80000; i++) {
  const query = querystring.stringify({ id: i, q: 'red shoes', tag: ['a', 'b'] });
  length += querystring.parse(query).q.length + url.parse(`/search?${query}`).pathname.length;
}
console.log(length);
