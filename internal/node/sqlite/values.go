package sqlite

import (
	"math/big"

	"github.com/dop251/goja"
	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A cell is a column of the current row, or an argument of a function.
type cell interface {
	Type() sqlite3.Datatype
	Int64() int64
	Float() float64
	Text() string
	RawBlob() []byte
}

type column struct {
	stmt  *sqlite3.Stmt
	index int
}

func (c column) Type() sqlite3.Datatype { return c.stmt.ColumnType(c.index) }
func (c column) Int64() int64           { return c.stmt.ColumnInt64(c.index) }
func (c column) Float() float64         { return c.stmt.ColumnFloat(c.index) }
func (c column) Text() string           { return c.stmt.ColumnText(c.index) }
func (c column) RawBlob() []byte        { return c.stmt.ColumnRawBlob(c.index) }

func readCell[C cell](m *module, c C, bigInts bool) jsbind.Value {
	switch c.Type() {
	case sqlite3.INTEGER:
		integer := c.Int64()
		if !bigInts && (integer > jsbind.MaxSafeInteger || integer < -jsbind.MaxSafeInteger) {
			panic(m.RangeError("ERR_OUT_OF_RANGE", "Value is too large to be represented as a JavaScript number: %d", integer))
		}
		return m.wholeNumber(integer, bigInts)
	case sqlite3.FLOAT:
		return m.Number(c.Float())
	case sqlite3.TEXT:
		return m.String(c.Text())
	case sqlite3.BLOB:
		return buffer.NewUint8Array(m.Realm, append([]byte{}, c.RawBlob()...))
	default:
		return jsbind.Null
	}
}

func (m *module) wholeNumber(integer int64, bigInt bool) jsbind.Value {
	if bigInt {
		return m.VM.ToValue(big.NewInt(integer))
	}
	return m.Number(float64(integer))
}

func (m *module) nameOrNull(name string) jsbind.Value {
	if name == "" {
		return jsbind.Null
	}
	return m.String(name)
}

func asInt64(bigInt jsbind.Value) (integer int64, fits bool) {
	value := bigInt.Export().(*big.Int)
	return value.Int64(), value.IsInt64()
}

func (m *module) bindValue(stmt *sqlite3.Stmt, index int, value jsbind.Value) error {
	switch {
	case goja.IsNumber(value):
		return stmt.BindFloat(index, value.ToFloat())
	case goja.IsString(value):
		return stmt.BindText(index, value.String())
	case goja.IsNull(value):
		return stmt.BindNull(index)
	case goja.IsBigInt(value):
		integer, fits := asInt64(value)
		if !fits {
			panic(m.TypeError("ERR_INVALID_ARG_VALUE", "BigInt value is too large to bind."))
		}
		return stmt.BindInt64(index, integer)
	}
	blob, ok := m.Bytes(value)
	if !ok {
		panic(m.TypeError("ERR_INVALID_ARG_TYPE", "Provided value cannot be bound to SQLite parameter %d.", index))
	}
	return stmt.BindBlob(index, blob)
}

// setResult gives SQLite what a script's function has returned.
func (m *module) setResult(ctx sqlite3.Context, value jsbind.Value) {
	switch blob, isBlob := m.Bytes(value); {
	case jsbind.IsNullish(value):
		ctx.ResultNull()
	case goja.IsNumber(value):
		ctx.ResultFloat(value.ToFloat())
	case goja.IsString(value):
		ctx.ResultText(value.String())
	case isBlob:
		ctx.ResultBlob(blob)
	case goja.IsBigInt(value):
		integer, fits := asInt64(value)
		if !fits {
			panic(m.RangeError("ERR_OUT_OF_RANGE", "BigInt value is too large for SQLite"))
		}
		ctx.ResultInt64(integer)
	case jsbind.IsThenable(value):
		ctx.ResultError(resultError("Asynchronous user-defined functions are not supported"))
	default:
		ctx.ResultError(resultError("Returned JavaScript value cannot be converted to a SQLite value"))
	}
}

// A resultError is a message in Node's words.
type resultError string

func (e resultError) Error() string { return string(e) }
