const assert = require('node:assert');
const { execFileSync } = require('node:child_process');
const os = require('node:os');

const ask = (...command) => execFileSync(command[0], command.slice(1), { encoding: 'utf8' }).trim();
assert.strictEqual(`${os.type} ${os.release()} ${os.machine()}`, ask('uname', '-srm'));
assert.strictEqual(os.userInfo().uid, Number(ask('id', '-u')));
assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
assert.ok(os.cpus().length >= os.availableParallelism());

process.env.TMPDIR = '/somewhere/';
process.env.HOME = '/elsewhere';
assert.deepStrictEqual([os.tmpdir(), os.homedir()], ['/somewhere', '/elsewhere']);

const loopback = Object.values(os.networkInterfaces()).flat().find(({ address }) => address === '127.0.0.1');
assert.deepStrictEqual([loopback.cidr, loopback.netmask, loopback.internal], ['127.0.0.1/8', '255.0.0.0', true]);

os.setPriority(os.constants.priority.PRIORITY_LOW);
assert.strictEqual(os.getPriority(), 19);
assert.throws(() => os.getPriority(2 ** 31 - 1), { code: 'ERR_SYSTEM_ERROR', message: /ESRCH/ });
assert.deepStrictEqual([os.constants.signals.SIGKILL, require('node:constants').ENOENT], [9, 2]);
