package engine

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A variable is what an instruction such as loadStack or storeStashLexP works on.
type variable struct {
	home         home
	level, index int
	access       access
	pops         bool
}

type home uint8

const (
	inFrame        home = iota // At an index from this.
	afterArguments             // At an index from the last argument.
	inScope                    // On the heap, some levels out.
)

type access uint8

const (
	reading access = iota
	assigning
	initializing // Or assigning to a var, which needs no check either.
)

// variableOf reads the name of an instruction: a verb, where the variable is, Lex if
// it may be uninitialised, and P if the value is then popped.
func variableOf(o *operation) (v variable, ok bool) {
	name, pops := strings.CutSuffix(o.name, "P")
	name, lexical := strings.CutSuffix(name, "Lex")
	verb, home, _ := strings.Cut(name, "Sta")
	v.pops = pops

	switch {
	case verb == "load":
		v.access = reading
	case verb == "store" && lexical:
		v.access = assigning
	case verb == "store" || verb == "init":
		v.access = initializing
	default:
		return v, false
	}

	switch home {
	case "sh":
		v.home, v.level, v.index = inScope, o.number()>>24, o.number()&(1<<24-1)
	case "ck1":
		v.index = o.number()
	case "ck":
		if v.index = o.number(); v.index > 0 {
			v.home = afterArguments
		} else {
			v.index = -v.index
		}
	default:
		return v, false
	}
	return v, true
}

func (v variable) slot(m *machine) *goja.Value {
	switch v.home {
	case inFrame:
		return m.frameSlot(v.index)
	case afterArguments:
		return m.frameSlot(m.argumentCount() + v.index)
	}
	return m.scopeSlot(v.level, v.index)
}

func (f *folder) read(o *operation, v variable) expression {
	if f.arguments.holds(v) {
		return expression{compute: f.arguments.object, isArguments: true}
	}

	// An empty slot is a var that is still undefined, or an error.
	empty := func(*machine) goja.Value { return goja.Undefined() }
	if strings.HasSuffix(o.name, "Lex") {
		empty = func(m *machine) goja.Value { return o.evaluateOrThrow(m) }
	}

	level, index := v.level, v.index
	switch {
	case v.home == inScope:
		return expression{compute: func(m *machine) goja.Value {
			if value := *m.scopeSlot(level, index); value != nil {
				return value
			}
			return empty(m)
		}}
	case v.home == afterArguments:
		return expression{compute: func(m *machine) goja.Value {
			if value := *m.frameSlot(m.argumentCount() + index); value != nil {
				return value
			}
			return empty(m)
		}}
	case index == 0: // this is empty until super() has run, and is copied as it is.
		return expression{isThis: true, compute: func(m *machine) goja.Value { return *m.frameSlot(0) }}
	case strings.HasPrefix(o.name, "loadStack1"):
		return expression{compute: func(m *machine) goja.Value {
			if value := *m.frameSlot(index); value != nil {
				return value
			}
			return empty(m)
		}}
	}
	return expression{compute: func(m *machine) goja.Value {
		if index > m.argumentCount() {
			return goja.Undefined()
		}
		if value := *m.frameSlot(index); value != nil {
			return value
		}
		return empty(m)
	}}
}

func write(o *operation, v variable, compute computation, next int) step {
	return func(m *machine) {
		value := compute(m)
		if slot := v.slot(m); *slot != nil || v.access == initializing {
			*slot = value
		} else {
			o.evaluate(m, value)
		}
		m.goTo(next)
	}
}

func readGlobal(o *operation, name unistring.String) expression {
	if name == "undefined" {
		return constantExpression(goja.Undefined())
	}
	return expression{compute: func(m *machine) goja.Value {
		if m.isLexicalGlobal(name) {
			return o.evaluate(m)
		}
		m.goTo(o.pc)
		global := m.realm().vm.GlobalObject()
		if value := getProperty(global, name, global); value != nil {
			return value
		}
		return o.evaluateOrThrow(m)
	}}
}
