// Package sqlite is node:sqlite, on ncruces/go-sqlite3.
package sqlite

import (
	"bytes"
	_ "embed"
	"errors"
	"math"
	"strings"

	"github.com/dop251/goja"
	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/jsbind"
)

//go:embed tag_store.js
var tagStoreSource string

var tagStoreScript = jsbind.NewScript("node:sqlite", tagStoreSource)

type module struct {
	*jsbind.Realm
	databases  *jsbind.Class[database]
	statements *jsbind.Class[statement]
	iterators  *jsbind.Class[iterator]
	// connections are those that are open.
	connections map[*connection]bool
	// memory is the bytes that they hold, if there is a limit.
	memory int64
	// temporaryBytes is the size of their temporary files.
	temporaryBytes int64
}

// Module builds node:sqlite.
func Module(r *jsbind.Realm) jsbind.Value {
	m := &module{Realm: r, connections: map[*connection]bool{}}
	m.defineDatabase()
	m.defineStatement()
	m.defineIterator()
	r.Lazy(m.databases.Prototype, "createTagStore", func() jsbind.Value { return tagStoreScript.Run(r, nil) })
	r.AtEnd(func() {
		for conn := range m.connections {
			_ = conn.close() // There is nobody left to tell.
		}
	})

	exports := r.NewObject()
	jsbind.Define(exports, "DatabaseSync", m.databases.Constructor)
	jsbind.Define(exports, "StatementSync", m.statements.Constructor)
	unsupported.Add(r, exports, "sqlite", "Session")
	jsbind.Define(exports, "constants", m.constants())
	r.Method(exports, "backup", 2, m.backup)
	return exports
}

func (m *module) constants() *jsbind.Object {
	constants := m.NewObject()
	count := func(first int, names string) {
		for i, name := range strings.Fields(names) {
			jsbind.DefineConstant(constants, "SQLITE_"+name, m.Int(first+i))
		}
	}
	count(0, "CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT")
	count(1, "CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT CHANGESET_FOREIGN_KEY")
	count(0, "OK DENY IGNORE")
	count(0, `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW
		CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER
		DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE
		REINDEX ANALYZE CREATE_VTABLE DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`)
	return constants
}

// sqliteError gives an error of the library's the form that it has in Node.
func (m *module) sqliteError(err error) *jsbind.Object {
	code := sqlite3.ERROR.ExtendedCode()
	errors.As(err, &code)
	if code == sqlite3.CANTOPEN_FULLPATH {
		code = sqlite3.CANTOPEN.ExtendedCode() // SQLite's own VFS notices a missing directory only as it opens.
	}
	summary := strings.TrimPrefix(code.Error(), "sqlite3: ")
	message := strings.TrimPrefix(err.Error(), "sqlite3: ")
	if cause := errors.Unwrap(err); cause != nil {
		message = strings.TrimSuffix(message, ": "+cause.Error())
	}
	failure := m.Error("ERR_SQLITE_ERROR", "%s", strings.TrimPrefix(message, summary+": "))
	jsbind.Define(failure, "errcode", m.Int(int(code)))
	jsbind.Define(failure, "errstr", m.String(summary))
	return failure
}

func (m *module) invalidState(message string) *jsbind.Object {
	return m.Error("ERR_INVALID_STATE", "%s", message)
}

// require throws as this module does in Node, whose messages are not those of the others.
func (m *module) require(ok bool, name, expected string) {
	if !ok {
		panic(m.TypeError("ERR_INVALID_ARG_TYPE", "The %q argument must be %s.", name, expected))
	}
}

func (m *module) text(value jsbind.Value, name string) string {
	m.require(goja.IsString(value), name, "a string")
	return value.String()
}

func (m *module) flag(value jsbind.Value, name string) bool {
	m.require(jsbind.IsBool(value), name, "a boolean")
	return value.ToBoolean()
}

func (m *module) integer(value jsbind.Value, name string) int {
	integer, ok := gojaabi.AsInteger(value)
	m.require(ok && integer >= math.MinInt32 && integer <= math.MaxInt32, name, "an integer")
	return int(integer)
}

func (m *module) function(value jsbind.Value, name string) jsbind.Func {
	function, ok := jsbind.AsFunc(value)
	m.require(ok, name, "a function")
	return function
}

// optionsAt returns an argument that is an object, or is left out.
func (m *module) optionsAt(c jsbind.Call, position int) jsbind.Value {
	m.require(position >= len(c.Arguments) || objects.IsObject(c.Argument(position)), "options", "an object")
	return c.Argument(position)
}

func option[T any](options jsbind.Value, name string, fallback T, read func(jsbind.Value, string) T) T {
	if value := jsbind.Get(options, name); !jsbind.IsUndefined(value) {
		return read(value, "options."+name)
	}
	return fallback
}

// location reads the name of a database: a path, or a URI.
func (m *module) location(value jsbind.Value) string {
	name, valid := []byte(nil), true
	switch href := jsbind.Get(value, "href"); {
	case goja.IsString(value):
		name = []byte(value.String())
	case jsbind.IsUint8Array(value):
		name, _ = m.Bytes(value)
	case goja.IsString(href):
		name = []byte(href.String())
		if !bytes.HasPrefix(name, []byte("file:")) {
			panic(m.TypeError("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file:"))
		}
	default:
		valid = false
	}
	m.require(valid && bytes.IndexByte(name, 0) < 0, "path", "a string, Uint8Array, or URL without null bytes")
	return string(name)
}
