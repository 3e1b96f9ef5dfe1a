package sqlite

import (
	"runtime"

	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// A style is how a statement takes its parameters and gives its rows.
type style struct{ bigInts, arrays, bareNames, unknownNames bool }

func (m *module) readStyle(options jsbind.Value, defaults style) style {
	return style{
		bigInts:      option(options, "readBigInts", defaults.bigInts, m.flag),
		arrays:       option(options, "returnArrays", defaults.arrays, m.flag),
		bareNames:    option(options, "allowBareNamedParameters", defaults.bareNames, m.flag),
		unknownNames: option(options, "allowUnknownNamedParameters", defaults.unknownNames, m.flag),
	}
}

type statement struct {
	style
	conn *connection
	stmt *sqlite3.Stmt // nil if the SQL was empty

	parameters []string // their names, prefix included, or "" for a plain question mark
	// runs counts the times that it has been started, so that an iterator knows when it is stale.
	runs      int
	executing bool

	// names are the columns', as of the compilation that compilations counts.
	names        []string
	compilations int
}

func (m *module) prepare(db *database, c jsbind.Call) jsbind.Value {
	m.opened(db)
	sql, options := m.text(c.Argument(0), "sql"), c.Argument(1)
	m.require(jsbind.IsUndefined(options) || objects.IsObject(options), "options", "an object")
	s := &statement{style: m.readStyle(options, db.style)}
	s.conn = m.opened(db)
	s.stmt = s.conn.prepare(sql)
	if s.stmt != nil {
		for i := range s.stmt.BindCount() {
			s.parameters = append(s.parameters, s.stmt.BindName(i+1))
		}
		runtime.AddCleanup(s, s.conn.abandoned.add, s.stmt)
	}
	return m.statements.Wrap(s)
}

func (s *statement) checkAlive() {
	if s.stmt == nil || s.conn.Conn == nil {
		panic(s.conn.m.invalidState("statement has been finalized"))
	}
}

// execute runs f, during which neither a callback nor a getter can use the statement or close its database.
func (s *statement) execute(f func() jsbind.Value) (result jsbind.Value) {
	s.checkAlive()
	if s.executing {
		panic(s.conn.m.invalidState("statement is already being executed"))
	}
	s.executing = true
	defer func() { s.executing = false }()
	s.conn.run(func() error {
		result = f()
		return nil
	})
	return result
}

// rewind lets go of the statement's locks.
func (s *statement) rewind() {
	_ = s.stmt.Reset() // It only repeats the last step's error.
	s.conn.thrown = nil
}

func (s *statement) step() (hasRow bool) {
	if s.stmt.Step() {
		return true
	}
	s.conn.check(s.stmt.Err())
	return false
}

func (s *statement) row() jsbind.Value {
	m := s.conn.m
	values := make([]jsbind.Value, s.stmt.ColumnCount())
	for i := range values {
		values[i] = readCell(m, column{s.stmt, i}, s.bigInts)
	}
	if s.arrays {
		return m.NewArray(values...)
	}
	if compilations := s.stmt.Status(sqlite3.STMTSTATUS_REPREPARE, false); s.names == nil || compilations != s.compilations {
		s.names, s.compilations = make([]string, len(values)), compilations
		for i := range values {
			s.names[i] = s.stmt.ColumnName(i)
		}
	}
	return objects.Fill(m.CreateObject(nil), s.names, values...)
}

func (s *statement) all() jsbind.Value {
	var rows []jsbind.Value
	for s.step() {
		rows = append(rows, s.row())
	}
	return s.conn.m.NewArray(rows...)
}

func (s *statement) get() jsbind.Value {
	if !s.step() {
		return jsbind.Undefined
	}
	row := s.row()
	s.conn.check(s.stmt.Reset()) // A write with RETURNING commits here.
	return row
}

func (s *statement) run() jsbind.Value {
	s.step()
	s.conn.check(s.stmt.Reset())
	m := s.conn.m
	return objects.Fill(m.NewObject(), []string{"changes", "lastInsertRowid"},
		m.wholeNumber(s.conn.Changes(), s.bigInts), m.wholeNumber(s.conn.LastInsertRowID(), s.bigInts))
}

func (s *statement) columns() jsbind.Value {
	s.checkAlive()
	m, stmt := s.conn.m, s.stmt
	columns := make([]jsbind.Value, stmt.ColumnCount())
	for i := range columns {
		columns[i] = objects.Fill(m.CreateObject(nil), []string{"column", "database", "name", "table", "type"},
			m.nameOrNull(stmt.ColumnOriginName(i)), m.nameOrNull(stmt.ColumnDatabaseName(i)), m.String(stmt.ColumnName(i)),
			m.nameOrNull(stmt.ColumnTableName(i)), m.nameOrNull(stmt.ColumnDeclType(i)))
	}
	return m.NewArray(columns...)
}

func (m *module) defineStatement() {
	m.statements = jsbind.NewClass[statement](m.Realm, jsbind.ClassSpec{Name: "StatementSync", Style: jsbind.Strict})
	m.statements.Method("iterate", 0, func(s *statement, c jsbind.Call) jsbind.Value {
		return s.execute(func() jsbind.Value {
			s.bind(c.Arguments)
			return m.iterators.Wrap(&iterator{statement: s, run: s.runs})
		})
	})
	query := func(name string, read func(*statement) jsbind.Value) {
		m.statements.Method(name, 0, func(s *statement, c jsbind.Call) jsbind.Value {
			return s.execute(func() jsbind.Value {
				s.bind(c.Arguments)
				defer s.rewind()
				return read(s)
			})
		})
	}
	query("all", (*statement).all)
	query("get", (*statement).get)
	query("run", (*statement).run)
	m.statements.Method("columns", 0, func(s *statement, _ jsbind.Call) jsbind.Value { return s.columns() })

	setter := func(name, argument string, field func(*statement) *bool) {
		m.statements.Method(name, 0, func(s *statement, c jsbind.Call) jsbind.Value {
			s.checkAlive()
			*field(s) = m.flag(c.Argument(0), argument)
			return jsbind.Undefined
		})
	}
	setter("setAllowBareNamedParameters", "allowBareNamedParameters", func(s *statement) *bool { return &s.bareNames })
	setter("setAllowUnknownNamedParameters", "enabled", func(s *statement) *bool { return &s.unknownNames })
	setter("setReadBigInts", "readBigInts", func(s *statement) *bool { return &s.bigInts })
	setter("setReturnArrays", "returnArrays", func(s *statement) *bool { return &s.arrays })

	source := func(name string, read func(*sqlite3.Stmt) string) {
		m.statements.Getter(name, func(s *statement) jsbind.Value {
			s.checkAlive()
			return m.String(read(s.stmt))
		})
	}
	source("sourceSQL", (*sqlite3.Stmt).SQL)
	source("expandedSQL", (*sqlite3.Stmt).ExpandedSQL)
}

type iterator struct {
	statement *statement
	run       int
	done      bool
}

func (m *module) defineIterator() {
	m.iterators = jsbind.NewClass[iterator](m.Realm, jsbind.ClassSpec{Name: "StatementSyncIterator", Style: jsbind.Strict})
	m.Check(m.iterators.Prototype.SetPrototype(m.Intrinsic("Iterator.prototype")))
	method := func(name string, advance func(*iterator) jsbind.Value) {
		m.iterators.Method(name, 0, func(i *iterator, _ jsbind.Call) jsbind.Value {
			row := i.statement.execute(func() jsbind.Value { return advance(i) })
			return objects.Fill(m.CreateObject(nil), []string{"done", "value"}, m.Bool(i.done), row)
		})
	}
	finish := func(i *iterator) jsbind.Value {
		if !i.done && i.run == i.statement.runs {
			i.statement.rewind()
		}
		i.done = true
		return jsbind.Null
	}
	method("next", func(i *iterator) jsbind.Value {
		if !i.done && i.run != i.statement.runs {
			panic(m.invalidState("iterator was invalidated"))
		}
		if i.done || !i.statement.step() {
			return finish(i)
		}
		return i.statement.row()
	})
	method("return", finish)
}
