package sqlite

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/gonode/gonode/jsbind"
)

// A connection is one opening of a database.
type connection struct {
	*sqlite3.Conn // nil once closed
	m             *module
	files         *files
	authorizer    jsbind.Func
	backups       map[*sqlite3.Backup]bool

	// depth counts the calls into SQLite that have not returned.
	depth int
	// memory is the connection's part of the module's.
	memory int64
	// thrown is an exception or interrupt on its way out through SQLite, which a panic would corrupt.
	thrown any

	// abandoned holds the statements whose objects the collector has found unreachable.
	abandoned *statementQueue
}

type statementQueue struct {
	sync.Mutex
	statements []*sqlite3.Stmt
}

func (q *statementQueue) add(stmt *sqlite3.Stmt) {
	q.Lock()
	defer q.Unlock()
	q.statements = append(q.statements, stmt)
}

func (q *statementQueue) closeAll() {
	q.Lock()
	defer q.Unlock()
	for _, stmt := range q.statements {
		_ = stmt.Close() // It only repeats the statement's last error.
	}
	q.statements = nil
}

func (m *module) connect(location string, readOnly bool) *connection {
	c := &connection{m: m, files: newFiles(m), backups: map[*sqlite3.Backup]bool{}, abandoned: &statementQueue{}}
	var err error
	c.Conn, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), m.connectionMemory()), c.files.uri(location, readOnly))
	if err != nil {
		vfs.Unregister(c.files.name())
		c.check(err)
	}
	m.connections[c] = true
	c.SetInterrupt(interrupts{context.Background(), c})
	c.check(c.SetAuthorizer(c.authorize))
	return c
}

// setUp makes a connection what Node's is from the start. That takes SQL, which reads the schema,
// whereas Node can open a file that is locked or damaged. So the file poses as empty meanwhile, as
// if another program were yet to create it, and the schema is then forgotten.
func (c *connection) setUp(location string) error {
	// A parameter such as immutable would keep SQLite from looking again.
	c.files.blank = !strings.HasPrefix(location, "file:") || !strings.Contains(location, "?")
	defer func() { c.files.blank = false }()
	if err := fts5.Register(c.Conn); err != nil {
		return err
	}
	if err := rtree.Register(c.Conn); err != nil {
		return err
	}
	// The library's default for a write-ahead log is NORMAL.
	return c.Exec("PRAGMA synchronous = FULL; PRAGMA writable_schema = RESET")
}

func (c *connection) close() error {
	for backup := range c.backups {
		_ = backup.Close() // Its promise is rejected.
	}
	clear(c.backups)
	for _, stmt := range slices.Collect(c.Stmts()) {
		_ = stmt.Close() // It only repeats the statement's last error.
	}
	err := c.Close()
	c.Conn = nil
	vfs.Unregister(c.files.name())
	delete(c.m.connections, c)
	c.m.memory -= c.memory
	return err
}

// interrupts is the context that SQLite consults every thousand steps, and while it waits for a lock.
type interrupts struct {
	context.Context
	conn *connection
}

func (i interrupts) Err() error { return i.conn.callBack(i.conn.m.Engine.Machine.Poll) }

var errThrown = errors.New("a callback has thrown")

// callBack runs JavaScript from inside SQLite. It fails if that throws, or if an earlier callback did.
func (c *connection) callBack(f func()) (err error) {
	if c.thrown != nil {
		return errThrown
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.thrown, err = cause, errThrown
		}
	}()
	f()
	return nil
}

// run calls into SQLite in a way that may call back, and throws what went wrong.
func (c *connection) run(f func() error) {
	c.depth++
	defer func() {
		c.depth--
		cause := recover()
		// The library panics when SQLite reaches its memory's limit.
		if err, ok := cause.(error); ok && err.Error() == sqlite3.NOMEM.Error() {
			panic(c.m.sqliteError(sqlite3.NOMEM))
		} else if cause != nil {
			panic(cause)
		}
	}()
	c.check(f())
	c.chargeMemory()
}

func (c *connection) check(err error) {
	thrown, refusal := c.thrown, c.files.refusal
	c.thrown, c.files.refusal = nil, nil
	switch {
	case thrown != nil:
		panic(thrown)
	case err != nil && refusal != nil:
		c.m.Check(refusal)
	case err != nil:
		panic(c.m.sqliteError(err))
	}
}

// compile is run for a call that takes SQL.
func (c *connection) compile(f func() error) {
	c.abandoned.closeAll()
	c.run(f)
}

// prepare compiles the first statement in some SQL. The result is nil if there is none.
func (c *connection) prepare(sql string) (stmt *sqlite3.Stmt) {
	c.compile(func() (err error) {
		stmt, _, err = c.Prepare(sql)
		return err
	})
	return stmt
}

func (c *connection) exec(sql string) {
	c.compile(func() error {
		if c.m.Host.Guard == nil || !strings.Contains(strings.ToLower(sql), "vacuum") {
			return c.Exec(sql)
		}
		// This is slower, but lets isVacuuming see each statement.
		for {
			stmt, rest, err := c.Prepare(sql)
			if stmt == nil {
				return err
			}
			if err := cmp.Or(stmt.Exec(), stmt.Close()); err != nil {
				return err
			}
			sql = rest
		}
	})
}

func (c *connection) authorize(action sqlite3.AuthorizerActionCode, first, second, schema, trigger string) sqlite3.AuthorizerReturnCode {
	if action == sqlite3.AUTH_ATTACH && !c.files.permitAttaching(first, first == "" && !c.isVacuuming()) {
		return sqlite3.AUTH_DENY
	}
	if !c.authorizer.Valid() {
		return sqlite3.AUTH_OK
	}
	m, verdict := c.m, sqlite3.AUTH_DENY
	_ = c.callBack(func() { // The verdict stands if it throws.
		result := c.authorizer.Call(jsbind.Undefined, m.Int(int(action)), m.nameOrNull(first), m.nameOrNull(second), m.nameOrNull(schema), m.nameOrNull(trigger))
		verdict = m.verdict(result)
	})
	return verdict
}

// isVacuuming reports whether a VACUUM is running, which attaches a database with no name.
// Only a function that a statement calls could compile other SQL meanwhile, and that would be nested.
func (c *connection) isVacuuming() bool {
	for stmt := range c.Stmts() {
		if c.depth == 1 && stmt.Busy() && vacuumStatement().MatchString(stmt.SQL()) {
			return true
		}
	}
	return false
}

var vacuumStatement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\s*vacuum\b`) })
