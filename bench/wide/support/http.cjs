// Serves handler, sends it `count` requests, 16 at a time, and prints how many bytes came back.
const lanes = require('./lanes.cjs');
module.exports = function exchange({ http = require('node:http'), server, count, options, body }) {
  const agent = new http.Agent({ keepAlive: true });
  server.listen(0, '127.0.0.1', async () => {
    const { port } = server.address();
    console.log(await lanes(16, count, (i) => new Promise((resolve, reject) => {
      http.request({ host: '127.0.0.1', port, path: `/${i}`, agent, ...options }, (res) => {
        let bytes = 0;
        res.on('data', (data) => { bytes += data.length; });
        res.on('end', () => resolve(bytes));
      }).on('error', reject).end(body);
    })));
    agent.destroy();
    server.close();
  });
};
