package sqlite

import (
	"errors"

	"github.com/ncruces/go-sqlite3"

	"github.com/gonode/gonode/jsbind"
)

// A userFunction is what scalar and aggregate functions have in common.
type userFunction struct {
	conn             *connection
	flags            sqlite3.FunctionFlag
	bigInts, varargs bool
}

func (m *module) newUserFunction(options jsbind.Value) *userFunction {
	f := &userFunction{bigInts: option(options, "useBigIntArguments", false, m.flag), varargs: option(options, "varargs", false, m.flag)}
	if option(options, "deterministic", false, m.flag) {
		f.flags |= sqlite3.DETERMINISTIC
	}
	if option(options, "directOnly", false, m.flag) {
		f.flags |= sqlite3.DIRECTONLY
	}
	return f
}

func lengthOf(function jsbind.Func) int {
	return int(jsbind.Get(function.Object, "length").ToInteger())
}

func (f *userFunction) arity(declared int) int {
	if f.varargs {
		return -1
	}
	return max(declared, 0)
}

// call passes a function some values of ours, then SQLite's.
func (f *userFunction) call(function jsbind.Func, cells []sqlite3.Value, arguments ...jsbind.Value) jsbind.Value {
	for _, cell := range cells {
		arguments = append(arguments, readCell(f.conn.m, cell, f.bigInts))
	}
	return function.Call(jsbind.Undefined, arguments...)
}

func (m *module) addFunction(db *database, c jsbind.Call) {
	m.opened(db)
	name, options, body := m.text(c.Argument(0), "name"), jsbind.Undefined, c.Argument(1)
	if len(c.Arguments) > 2 {
		options, body = m.optionsAt(c, 1), c.Argument(2)
	}
	f := m.newUserFunction(options)
	function := m.function(body, "function")
	arity := f.arity(lengthOf(function))
	f.conn = m.opened(db)
	f.conn.check(f.conn.CreateFunction(name, arity, f.flags, func(ctx sqlite3.Context, cells ...sqlite3.Value) {
		ctx.ResultError(f.conn.callBack(func() { m.setResult(ctx, f.call(function, cells)) }))
	}))
}

type aggregate struct {
	*userFunction
	name                  string
	start                 jsbind.Value
	step, inverse, result jsbind.Func
}

func (m *module) addAggregate(db *database, c jsbind.Call) {
	m.opened(db)
	name, options := m.text(c.Argument(0), "name"), m.optionsAt(c, 1)
	a := &aggregate{name: name, start: jsbind.Get(options, "start")}
	m.require(!jsbind.IsUndefined(a.start), "options.start", "a function or a primitive value")
	a.step = m.function(jsbind.Get(options, "step"), "options.step")
	a.userFunction = m.newUserFunction(options)
	a.inverse = option(options, "inverse", jsbind.Func{}, m.function)
	a.result, _ = jsbind.AsFunc(jsbind.Get(options, "result"))
	parameters := lengthOf(a.step)
	if a.inverse.Valid() {
		parameters = max(parameters, lengthOf(a.inverse))
	}
	a.conn = m.opened(db)
	a.conn.check(a.conn.CreateWindowFunction(name, a.arity(parameters-1), a.flags, func() sqlite3.AggregateFunction {
		return &accumulator{aggregate: a}
	}))
}

// An accumulator is an aggregate at work on one group of rows.
type accumulator struct {
	*aggregate
	value jsbind.Value
}

func (a *accumulator) current() jsbind.Value {
	if a.value == nil {
		a.value = a.start
		if start, ok := jsbind.AsFunc(a.start); ok {
			a.value = start.Call(jsbind.Null)
		}
	}
	return a.value
}

func (a *accumulator) apply(ctx sqlite3.Context, function jsbind.Func, cells []sqlite3.Value) {
	ctx.ResultError(a.conn.callBack(func() { a.value = a.call(function, cells, a.current()) }))
}

func (a *accumulator) Step(ctx sqlite3.Context, cells ...sqlite3.Value) { a.apply(ctx, a.step, cells) }

func (a *accumulator) Value(ctx sqlite3.Context) {
	ctx.ResultError(a.conn.callBack(func() {
		value := a.current()
		if a.result.Valid() {
			value = a.result.Call(jsbind.Null, value)
		}
		a.conn.m.setResult(ctx, value)
	}))
}

// Inverse must fail if it cannot work: the library lets any aggregate serve a window.
func (a *accumulator) Inverse(ctx sqlite3.Context, cells ...sqlite3.Value) {
	if a.inverse.Valid() {
		a.apply(ctx, a.inverse, cells)
	} else {
		ctx.ResultError(errors.New(a.name + "() may not be used as a window function"))
	}
}
