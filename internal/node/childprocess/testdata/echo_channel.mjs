// The child joins its standard streams to its channel, so that a Go test can be the other end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const child = spawn('/bin/sh', ['-c', 'cat <&3 & exec cat >&3'], { stdio: ['pipe', 'pipe', 'ignore', 'ipc'] });
child.on('message', (message) => child.send(message));
child.stdout.setEncoding('utf8');

export async function echo(line) {
  child.stdin.write(line);
  let reply = '';
  while (!reply.endsWith('\n')) reply += await once(child.stdout, 'data');
  return reply;
}
