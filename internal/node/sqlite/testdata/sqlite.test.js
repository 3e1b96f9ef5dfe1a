'use strict';
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { DatabaseSync, backup, constants } = require('node:sqlite');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const vm = require('node:vm');

const onlyGonode = { skip: !process.versions.gonode };
const valueOf = (db, sql, ...parameters) => Object.values(db.prepare(sql).get(...parameters))[0];

function numbers(location = ':memory:', options = {}) {
  const db = new DatabaseSync(location, options);
  db.exec('CREATE TABLE numbers (n INTEGER PRIMARY KEY); INSERT INTO numbers VALUES (1), (2), (3)');
  return db;
}

test('values make the round trip', () => {
  const db = numbers();
  for (const value of [null, 1.5, 'grüße', '', Uint8Array.of(0, 255), new Uint8Array()]) {
    assert.deepStrictEqual(valueOf(db, 'SELECT ?', value), value);
  }
  assert.throws(() => valueOf(db, 'SELECT ?', 2n ** 60n), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => valueOf(db, 'SELECT ?', 2n ** 64n), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => valueOf(db, 'SELECT ?', true), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.deepStrictEqual(db.prepare('SELECT ?', { readBigInts: true, returnArrays: true }).all(2n ** 60n), [[2n ** 60n]]);
});

test('named parameters', () => {
  const db = numbers();
  assert.strictEqual(valueOf(db, 'SELECT :a || ? || $b', { a: 'x', $b: 'z' }, 'y'), 'xyz');
  assert.throws(() => valueOf(db, 'SELECT :a', { b: 1 }), /Unknown named parameter 'b'/);
  assert.throws(() => valueOf(db, 'SELECT :a, $a', { a: 1 }), /conflicting names/);
  const statement = db.prepare('SELECT n FROM numbers WHERE n = :n');
  statement.setAllowUnknownNamedParameters(true);
  statement.get({ n: 2, other: 0 });
  assert.strictEqual(statement.expandedSQL, 'SELECT n FROM numbers WHERE n = 2.0');
  assert.deepStrictEqual({ ...statement.columns()[0] }, { column: 'n', database: 'main', name: 'n', table: 'numbers', type: 'INTEGER' });
});

test('errors have codes', () => {
  const db = numbers();
  const conflict = { code: 'ERR_SQLITE_ERROR', errcode: 1555, errstr: 'constraint failed', message: 'UNIQUE constraint failed: numbers.n' };
  assert.throws(() => db.prepare('INSERT INTO numbers VALUES (1)').run(), conflict);
  assert.throws(() => new DatabaseSync('missing/a.db'), { errcode: 14, message: 'unable to open database file' });
  const statement = db.prepare('SELECT 1');
  db.close();
  assert.throws(() => statement.get(), { code: 'ERR_INVALID_STATE' });
  assert.throws(() => db.exec(''), /database is not open/);
});

test('rows follow the schema, and iteration can stop early', () => {
  const db = numbers();
  const statement = db.prepare('SELECT * FROM numbers');
  assert.deepStrictEqual(statement.iterate().map(({ n }) => n).toArray(), [1, 2, 3]);
  const [first] = statement.iterate();
  db.exec('ALTER TABLE numbers ADD extra; VACUUM');
  assert.deepStrictEqual([{ ...first }, { ...statement.get() }], [{ n: 1 }, { n: 1, extra: null }]);
  const store = db.createTagStore(1);
  assert.strictEqual(store.run`DELETE FROM numbers WHERE n > ${1}`.changes, 2);
  assert.deepStrictEqual([store.all`SELECT * FROM numbers`.length, store.size], [1, 1]);
});

test('functions, aggregates and windows', () => {
  const db = numbers();
  const failure = new Error('from a function');
  db.function('joined', { varargs: true }, (...parts) => parts.join('-'));
  db.function('failing', () => {
    throw failure;
  });
  db.aggregate('total', { start: () => 0, step: (sum, n) => sum + n, inverse: (sum, n) => sum - n, result: String });
  assert.throws(() => db.exec('UPDATE numbers SET n = failing()'), (thrown) => thrown === failure);
  assert.strictEqual(valueOf(db, "SELECT joined(1, 'a')"), '1-a');
  assert.strictEqual(valueOf(db, 'SELECT total(n) FROM numbers'), '6');
  const sums = db.prepare('SELECT total(n) OVER (ORDER BY n ROWS 1 PRECEDING) AS sum FROM numbers').all();
  assert.deepStrictEqual(sums.map(({ sum }) => sum), ['1', '3', '5']);
  db.aggregate('oneWay', { start: 0, step: (sum, n) => sum + n });
  assert.throws(() => db.exec('SELECT oneWay(n) OVER (ROWS 1 PRECEDING) FROM numbers'), /may not be used as a window function/);
});

test('an authorizer, limits and full-text search', () => {
  const db = numbers(':memory:', { limits: { column: 50 } });
  db.exec("CREATE VIRTUAL TABLE pages USING fts5(body); INSERT INTO pages VALUES ('red fox'), ('hen')");
  assert.strictEqual(valueOf(db, "SELECT body FROM pages('fox')"), 'red fox');
  assert.strictEqual(db.limits.column, 50);
  db.setAuthorizer((action) => (action === constants.SQLITE_DELETE ? constants.SQLITE_DENY : constants.SQLITE_OK));
  assert.throws(() => db.exec('DELETE FROM numbers'), /not authorized/);
});

test('files are locked, and backed up', async () => {
  const name = 'odd ?#% name.db';
  const db = numbers(name);
  assert.strictEqual(db.location(), fs.realpathSync(name));
  db.exec('PRAGMA journal_mode = WAL');
  assert.strictEqual(valueOf(db, 'PRAGMA synchronous'), 2);
  db.exec('BEGIN IMMEDIATE');
  assert.throws(() => new DatabaseSync(pathToFileURL(name), { timeout: 10 }).exec('DELETE FROM numbers'), { errcode: 5 });
  db.exec('COMMIT');

  const reports = [];
  assert.strictEqual(await backup(db, 'copy.db', { rate: 1, progress: (report) => reports.push({ ...report }) }), 2);
  assert.deepStrictEqual(reports, [{ totalPages: 2, remainingPages: 1 }]);
  const copy = new DatabaseSync('copy.db', { readOnly: true });
  assert.strictEqual(valueOf(copy, 'SELECT sum(n) FROM numbers'), 6);
  assert.throws(() => copy.exec('DELETE FROM numbers'), /readonly/);
});

test('readers and writers take turns with a rollback journal', () => {
  const busy = { errcode: 5 };
  const [writer, reader, latecomer] = [numbers('turns.db'), new DatabaseSync('turns.db'), new DatabaseSync('turns.db')];
  fs.chmodSync('turns.db', 0o600);
  reader.exec('BEGIN; SELECT * FROM numbers');
  writer.exec('BEGIN; DELETE FROM numbers');
  assert.strictEqual(fs.statSync('turns.db-journal').mode & 0o777, 0o600);
  assert.strictEqual(valueOf(latecomer, 'SELECT count(*) FROM numbers'), 3);
  assert.throws(() => latecomer.exec('BEGIN IMMEDIATE'), busy);

  assert.throws(() => writer.exec('COMMIT'), busy);
  assert.throws(() => latecomer.exec('SELECT * FROM numbers'), busy);
  reader.exec('COMMIT');
  writer.exec('COMMIT');
  assert.strictEqual(valueOf(latecomer, 'SELECT count(*) FROM numbers'), 0);
});

test('opening reads nothing, and the first use finds the file as it is', () => {
  fs.writeFileSync('damaged.db', 'not a database'.repeat(100));
  const damaged = new DatabaseSync('damaged.db');
  assert.throws(() => damaged.exec('SELECT * FROM numbers'), /file is not a database/);

  const first = new DatabaseSync('unusual.db');
  first.exec("PRAGMA page_size = 512; PRAGMA encoding = 'UTF-16le'; BEGIN EXCLUSIVE; CREATE TABLE t AS SELECT 'ü' AS letter");
  const second = new DatabaseSync('unusual.db');
  second.exec('PRAGMA busy_timeout = 1');
  assert.throws(() => second.exec('SELECT * FROM t'), { errcode: 5 });
  first.exec('COMMIT; PRAGMA journal_mode = WAL; INSERT INTO t SELECT * FROM t');
  assert.strictEqual(valueOf(second, 'SELECT group_concat(letter) FROM t'), 'ü,ü');

  for (const [name, value] of Object.entries({ journal_mode: 'wal', encoding: 'UTF-16le', page_size: 512, synchronous: 2 })) {
    assert.strictEqual(valueOf(new DatabaseSync('unusual.db'), `PRAGMA ${name}`), value);
  }
  numbers('small.db').close();
  assert.strictEqual(valueOf(new DatabaseSync('file:small.db?immutable=1'), 'SELECT count(*) FROM numbers'), 3);
  const fresh = new DatabaseSync('fresh.db');
  fresh.exec('PRAGMA page_size = 1024; PRAGMA auto_vacuum = FULL; CREATE TABLE t (a)');
  assert.deepStrictEqual([valueOf(fresh, 'PRAGMA page_size'), valueOf(fresh, 'PRAGMA auto_vacuum')], [1024, 1]);
});

test('a transaction that its process left unfinished is rolled back', () => {
  numbers('hot.db').close();
  spawnSync(process.execPath, ['-e', `
    const db = new (require('node:sqlite').DatabaseSync)('hot.db');
    db.exec('PRAGMA cache_size = 1; BEGIN; DELETE FROM numbers; CREATE TABLE large AS SELECT zeroblob(1e6)');
    process.kill(process.pid, 'SIGKILL');`]);
  assert.ok(fs.statSync('hot.db').size > 1e5);
  assert.strictEqual(valueOf(new DatabaseSync('hot.db'), 'SELECT count(*) FROM numbers'), 3);
  assert.ok(!fs.existsSync('hot.db-journal'));
});

test('a deadline stops a long query', onlyGonode, () => {
  const db = numbers();
  globalThis.endless = db.prepare('WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c');
  assert.throws(() => vm.runInThisContext('endless.get()', { timeout: 20 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  assert.strictEqual(valueOf(db, 'SELECT count(*) FROM numbers'), 3);
});

test('a function cannot close its database', onlyGonode, () => {
  const db = numbers();
  db.function('closing', () => db.close());
  assert.throws(() => db.exec('SELECT closing()'), { code: 'ERR_INVALID_STATE' });
});

test('every path goes through the permissions', onlyGonode, () => {
  const allowed = path.resolve('allowed');
  fs.mkdirSync(allowed);
  const script = `
    const db = new (require('node:sqlite').DatabaseSync)('allowed/main.db');
    for (const sql of JSON.parse(process.argv[1])) {
      try { db.exec(sql); console.log('done'); } catch (err) { console.log(err.code); }
    }`;
  const permitted = ['CREATE TABLE t (a); VACUUM', "ATTACH 'allowed/b.db' AS b", "VACUUM INTO 'allowed/c.db'"];
  const refused = [
    "ATTACH 'out.db' AS o", "ATTACH 'allowed/../out.db' AS o", "VACUUM INTO 'out' || '.db'", "ATTACH 'file:out.db?vfs=os' AS o",
    "ATTACH 'file:out.db?%76fs=os' AS o", "ATTACH 'file:out.db?v' || 'fs=os' AS o", "VACUUM INTO 'file:out.db?v' || 'fs=os'",
  ];
  const flags = ['--permission', `--allow-fs-read=${allowed}`, `--allow-fs-write=${allowed}`];
  const { stdout } = spawnSync(process.execPath, [...flags, '-e', script, JSON.stringify([...permitted, ...refused])], { encoding: 'utf8' });
  assert.deepStrictEqual(stdout.trim().split('\n'), [...permitted.map(() => 'done'), ...refused.map(() => 'ERR_ACCESS_DENIED')]);
  assert.ok(!fs.existsSync('out.db'));
});
