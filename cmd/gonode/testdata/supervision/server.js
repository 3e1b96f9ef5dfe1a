// Tests copy this file, and append what is particular to them.
const fs = require('node:fs');
const http = require('node:http');

const server = http.createServer((req, res) => {
  const answer = () => res.end(`${require('./version.json')} ${process.env.GONODE_LOOP}`);
  switch (req.url) {
    case '/crash':
      throw new Error('crashed on request');
    case '/block':
      console.log('blocking');
      while (!fs.existsSync('unblock'));
      return answer();
    case '/upload':
      console.log('uploading');
      return req.resume().on('end', answer);
    default:
      return answer();
  }
});

require('./version.json');
server.listen(JSON.parse(process.env.LISTEN ?? '{"port": 0, "host": "127.0.0.1"}'), () => {
  console.log(`listening on 127.0.0.1:${server.address().port}`);
});
