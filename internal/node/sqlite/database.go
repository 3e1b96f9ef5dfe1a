package sqlite

import (
	"math"
	"time"

	"github.com/dop251/goja"
	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/jsbind"
)

// limitNames are in the order of SQLite's limit categories.
var limitNames = [...]string{
	"length", "sqlLength", "column", "exprDepth", "compoundSelect", "vdbeOp",
	"functionArg", "attach", "likePatternLength", "variableNumber", "triggerDepth",
}

type database struct {
	conn *connection // nil unless it is open

	location string
	readOnly bool
	timeout  time.Duration
	switches map[sqlite3.DBConfig]bool
	limits   map[sqlite3.LimitCategory]int
	style    style
}

func (m *module) initDatabase(this *jsbind.Object, c jsbind.Call) {
	db := &database{location: m.location(c.Argument(0)), limits: map[sqlite3.LimitCategory]int{}}
	options := m.optionsAt(c, 1)
	db.readOnly = option(options, "readOnly", false, m.flag)
	db.timeout = time.Duration(option(options, "timeout", 0, m.integer)) * time.Millisecond
	db.style = m.readStyle(options, style{bareNames: true})
	doubleQuotes := option(options, "enableDoubleQuotedStringLiterals", false, m.flag)
	db.switches = map[sqlite3.DBConfig]bool{
		sqlite3.DBCONFIG_ENABLE_FKEY:    option(options, "enableForeignKeyConstraints", true, m.flag),
		sqlite3.DBCONFIG_DEFENSIVE:      option(options, "defensive", true, m.flag),
		sqlite3.DBCONFIG_DQS_DDL:        doubleQuotes,
		sqlite3.DBCONFIG_DQS_DML:        doubleQuotes,
		sqlite3.DBCONFIG_TRUSTED_SCHEMA: true,
	}
	option(options, "allowExtension", false, m.flag)
	for category, name := range limitNames {
		if limit := jsbind.Get(jsbind.Get(options, "limits"), name); !jsbind.IsUndefined(limit) {
			db.limits[sqlite3.LimitCategory(category)] = m.limit(limit, "options.limits."+name)
		}
	}

	jsbind.Attach(this, db)
	m.Accessor(this, "isOpen", func(jsbind.Value) jsbind.Value { return m.Bool(db.conn != nil) }, nil)
	m.Accessor(this, "isTransaction", func(jsbind.Value) jsbind.Value { return m.Bool(!m.opened(db).GetAutocommit()) }, nil)
	m.Lazy(this, "limits", func() jsbind.Value { return m.limitsOf(db) })
	jsbind.DefineSymbol(this, m.SymbolFor("sqlite-type"), m.String("node:sqlite"))
	if option(options, "open", true, m.flag) {
		m.open(db)
	}
}

func (m *module) open(db *database) {
	if db.conn != nil {
		panic(m.invalidState("database is already open"))
	}
	conn := m.connect(db.location, db.readOnly)
	conn.check(conn.BusyTimeout(db.timeout))
	if err := conn.setUp(db.location); err != nil {
		_ = conn.close() // The first error is the one to report.
		conn.check(err)
	}
	for setting, enabled := range db.switches {
		_, err := conn.Config(setting, enabled)
		conn.check(err)
	}
	for category, limit := range db.limits {
		conn.Limit(category, limit)
	}
	db.conn = conn
	conn.chargeMemory()
}

func (m *module) opened(db *database) *connection {
	if db.conn == nil {
		panic(m.invalidState("database is not open"))
	}
	return db.conn
}

func (m *module) close(db *database) {
	conn := m.opened(db)
	if conn.depth > 0 {
		panic(m.invalidState("database cannot be closed while in a callback"))
	}
	db.conn = nil
	conn.check(conn.close())
}

func (m *module) defineDatabase() {
	m.databases = jsbind.NewClass[database](m.Realm, jsbind.ClassSpec{Name: "DatabaseSync", Style: jsbind.Strict, Init: m.initDatabase})
	method := func(name string, body func(*database, jsbind.Call)) {
		m.databases.Method(name, 0, func(db *database, c jsbind.Call) jsbind.Value {
			body(db, c)
			return jsbind.Undefined
		})
	}
	method("open", func(db *database, _ jsbind.Call) { m.open(db) })
	method("close", func(db *database, _ jsbind.Call) { m.close(db) })
	method("exec", func(db *database, c jsbind.Call) { m.opened(db).exec(m.text(c.Argument(0), "sql")) })
	method("function", m.addFunction)
	method("aggregate", m.addAggregate)
	method("enableDefensive", func(db *database, c jsbind.Call) {
		_, err := m.opened(db).Config(sqlite3.DBCONFIG_DEFENSIVE, m.flag(c.Argument(0), "active"))
		db.conn.check(err)
	})
	method("setAuthorizer", func(db *database, c jsbind.Call) {
		conn := m.opened(db)
		m.require(goja.IsNull(c.Argument(0)) || jsbind.IsFunction(c.Argument(0)), "callback", "a function or null")
		conn.authorizer, _ = jsbind.AsFunc(c.Argument(0))
		conn.check(conn.SetAuthorizer(conn.authorize)) // Statements are compiled again after this.
	})
	m.databases.Method("prepare", 0, m.prepare)
	m.databases.Method("location", 0, func(db *database, c jsbind.Call) jsbind.Value {
		m.opened(db)
		schema := "main"
		if !jsbind.IsUndefined(c.Argument(0)) {
			schema = m.text(c.Argument(0), "dbName")
		}
		return m.nameOrNull(db.conn.Filename(schema).String())
	})
	m.databases.SymbolMethod(m.WellKnownSymbol("dispose"), func(db *database, _ jsbind.Call) jsbind.Value {
		if db.conn != nil {
			m.close(db)
		}
		return jsbind.Undefined
	})
	unsupported.Add(m.Realm, m.databases.Prototype, "DatabaseSync",
		"createSession applyChangeset enableLoadExtension loadExtension serialize deserialize")
}

func (m *module) limit(value jsbind.Value, name string) int {
	if goja.IsInfinity(value) {
		return math.MaxInt32
	}
	limit := m.integer(value, name)
	if limit < 0 {
		panic(m.RangeError("ERR_OUT_OF_RANGE", "The %q argument must be non-negative.", name))
	}
	return limit
}

func (m *module) limitsOf(db *database) *jsbind.Object {
	limits := m.NewObject()
	for i, name := range limitNames {
		category := sqlite3.LimitCategory(i)
		get := func(jsbind.Value) jsbind.Value { return m.Int(m.opened(db).Limit(category, -1)) }
		m.Accessor(limits, name, get, func(_, value jsbind.Value) { m.opened(db).Limit(category, m.limit(value, name)) })
	}
	return limits
}

// verdict reads what an authorizer has returned.
func (m *module) verdict(result jsbind.Value) sqlite3.AuthorizerReturnCode {
	code, ok := gojaabi.AsInteger(result)
	if !ok {
		panic(m.NewError("TypeError", "Authorizer callback must return an integer authorization code"))
	}
	if code < 0 || code > int64(sqlite3.AUTH_IGNORE) {
		panic(m.NewError("RangeError", "Authorizer callback returned a invalid authorization code"))
	}
	return sqlite3.AuthorizerReturnCode(code)
}
