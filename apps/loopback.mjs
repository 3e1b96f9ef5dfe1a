// What the programs share: serving on a free loopback port, and printing a response.
import { once } from 'node:events';

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

export function postJSON(value) {
  return { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}

export async function show(url, options) {
  const response = await fetch(url, options);
  console.log(response.status, response.headers.get('content-type'), await response.text());
  return response;
}
