const crypto = require('node:crypto');
const http = require('node:http');

async function findUser(id) {
  return { id, salt: 'sea salt' };
}

function hashPassword(password, salt) {
  return crypto.pbkdf2Sync(password, salt, 1_000_000, 32, 'sha256');
}

async function handleRequest(req, res) {
  const url = new URL(req.url, 'http://localhost');
  const user = await findUser(url.searchParams.get('user'));
  if (url.pathname === '/login') hashPassword('secret', user.salt);
  res.end(JSON.stringify({ user: user.id }));
}

const server = http.createServer(handleRequest);
server.listen(process.env.PORT ?? 8080, '127.0.0.1', () => {
  console.log(`listening on port ${server.address().port}`);
});
