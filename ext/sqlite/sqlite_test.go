package sqlite_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gonode/gonode"
	_ "github.com/gonode/gonode/ext/sqlite"
)

const preamble = `
	const { DatabaseSync, backup } = process.getBuiltinModule('node:sqlite');
	const outcome = async (f) => { try { return String(await f() ?? 'done') } catch (err) { return err.errstr ?? err.code } };
`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, config gonode.Config) *gonode.Runtime {
	t.Helper()
	rt, err := gonode.New(config)
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	check(t, rt.Eval(t.Context(), preamble, nil))
	return rt
}

func allowing(dir string, paths ...string) gonode.Config {
	return gonode.Config{Dir: dir, Permissions: gonode.Permissions{Read: paths, Write: paths}}
}

// expect evaluates an expression, for its value or the name of its error.
func expect(t *testing.T, rt *gonode.Runtime, expression, want string) {
	t.Helper()
	var got string
	if err := rt.Eval(t.Context(), "outcome(() => "+expression+")", &got); err != nil || got != want {
		t.Errorf("%s = %q, %v; want %q", expression, got, err, want)
	}
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("%s has %v, %v", dir, entries, err)
	}
}

func TestPermissionForOneFileCoversItsJournals(t *testing.T) {
	dir := t.TempDir()
	writer := start(t, allowing(dir, "a.db", "b.db"))
	expect(t, writer, `(db = new DatabaseSync('a.db')).exec("CREATE TABLE t (n); ATTACH 'b.db' AS b; CREATE TABLE b.u (n)")`, "done")
	expect(t, writer, `db.exec('BEGIN; INSERT INTO t VALUES (1); INSERT INTO u VALUES (1); COMMIT')`, "done")
	expect(t, writer, `db.exec('PRAGMA journal_mode = WAL; INSERT INTO t VALUES (2)')`, "done")
	expect(t, writer, `backup(db, 'c.db')`, "ERR_ACCESS_DENIED")

	reader := start(t, gonode.Config{Dir: dir, Permissions: gonode.Permissions{Read: []string{"a.db"}}})
	expect(t, reader, `new DatabaseSync('a.db')`, "ERR_ACCESS_DENIED")
	expect(t, reader, `new DatabaseSync('a.db', { readOnly: true }).prepare('SELECT sum(n) AS n FROM t').get().n`, "3")
}

func TestDatabasesAreReadFromMounts(t *testing.T) {
	dir := t.TempDir()
	expect(t, start(t, allowing(dir, dir)), `{
		const db = new DatabaseSync('a.db');
		db.exec('PRAGMA journal_mode = WAL; CREATE TABLE t AS SELECT 7 AS n');
		db.close();
	}`, "done")

	rt := start(t, gonode.Config{Mounts: map[string]fs.FS{"/data": os.DirFS(dir)}})
	expect(t, rt, `(db = new DatabaseSync('/data/a.db')).prepare('SELECT n FROM t').get().n`, "7")
	expect(t, rt, `db.exec("ATTACH '/data/a.db' AS again; SELECT * FROM again.t")`, "done")
	expect(t, rt, `db.exec('DELETE FROM t')`, "attempt to write a readonly database")
	expect(t, rt, `new DatabaseSync('/data/missing.db')`, "unable to open database file")
}

func TestFilesCountTowardsTheLimit(t *testing.T) {
	dir := t.TempDir()
	config := allowing(dir, dir)
	config.Limits.Descriptors = 4
	rt := start(t, config)
	expect(t, rt, `void (a = new DatabaseSync('a.db'), b = new DatabaseSync('b.db'))`, "done")
	expect(t, rt, `new DatabaseSync('c.db')`, "EMFILE")
	expect(t, rt, `a.exec('CREATE TABLE t (n)')`, "EMFILE")
	expect(t, rt, `b.close()`, "done")
	expect(t, rt, `a.exec('CREATE TABLE t (n); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1)')`, "done")
	expect(t, rt, `(a.close(), b.open(), void new DatabaseSync('c.db'))`, "done")
}

func TestMemoryCountsTowardsTheLimit(t *testing.T) {
	const fill = `const fill = (megabytes) => new DatabaseSync(':memory:').exec('CREATE TABLE t (b);' + 'INSERT INTO t VALUES (zeroblob(1e6));'.repeat(megabytes))`
	rt := start(t, gonode.Config{Limits: gonode.Limits{Memory: 32 << 20}})
	check(t, rt.Eval(t.Context(), fill, nil))
	expect(t, rt, `{ for (let i = 0; i < 200; i++) new DatabaseSync(':memory:').close() }`, "done")
	expect(t, rt, `{
		using db = new DatabaseSync('');
		db.exec('CREATE TABLE t (b);' + 'INSERT INTO t VALUES (zeroblob(1e6));'.repeat(50));
	}`, "database or disk is full")
	expect(t, rt, `fill(10)`, "done")
	expect(t, rt, `fill(100)`, "out of memory")
	if err := rt.Eval(t.Context(), `for (let i = 0; i < 4; i++) fill(10)`, nil); !errors.Is(err, gonode.ErrMemory) {
		t.Errorf("got %v, want ErrMemory", err)
	}
}

func TestJournalsStayBesideTheirDatabase(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can name the index by its open directory")
	}
	dir, outside := t.TempDir(), t.TempDir()
	inner := filepath.Join(dir, "inner")
	check(t, os.Mkdir(inner, 0o700))
	rt := start(t, allowing(dir, dir))
	expect(t, rt, `{
		db = new DatabaseSync('inner/a.db');
		db.exec('CREATE TABLE t (n); PRAGMA journal_mode = WAL');
	}`, "done")

	check(t, os.Rename(inner, inner+".moved"))
	check(t, os.Symlink(outside, inner))
	for _, use := range []string{
		`db.exec('INSERT INTO t VALUES (1)')`, `db.exec("ATTACH 'inner/b.db' AS b")`, `db.exec("VACUUM INTO 'inner/c.db'")`, `backup(db, 'inner/d.db')`,
	} {
		check(t, rt.Eval(t.Context(), "outcome(() => "+use+")", nil))
		expectEmpty(t, outside)
	}
}

func TestASwappedLinkLeadsNoDatabaseOut(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	name, real, link := filepath.Join(dir, "name"), filepath.Join(dir, "real"), filepath.Join(dir, "link")
	check(t, os.Mkdir(real, 0o700))
	check(t, os.Symlink(outside, link))
	rt := start(t, allowing(dir, dir))

	done := make(chan error, 1)
	go func() {
		done <- rt.Eval(t.Context(), `
			const db = new DatabaseSync(':memory:');
			for (let i = 0; i < 3000; i++) outcome(() => db.exec("ATTACH 'name/a.db' AS a; DETACH a"))`, nil)
	}()
	for len(done) == 0 {
		for _, each := range []string{real, link} {
			check(t, os.Rename(each, name))
			check(t, os.Rename(name, each))
		}
	}
	check(t, <-done)
	expectEmpty(t, outside)
}
