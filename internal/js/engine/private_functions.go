package engine

import (
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A behaviour is what a call of a native function does, and what `new` does.
type behaviour struct {
	call      native
	construct construct
}

func behaviourOf(function *goja.Object) *behaviour {
	switch self := implementationOf(function); self.kind {
	case kinds.native:
		return (*behaviour)(unsafe.Add(self.data, places.nativeBehaviour))
	case kinds.builtinClass:
		return (*behaviour)(unsafe.Add(self.data, places.builtinBehaviour))
	}
	panic("engine: not a native function")
}

// A Callable is the entry point of a function.
type Callable interface {
	Call(goja.FunctionCall) goja.Value
}

type nativeEntry native

func (n nativeEntry) Call(call goja.FunctionCall) goja.Value { return n(call) }

// EntryOf returns the entry point of the usual kinds of function, or nil.
// Unlike goja's Export it allocates nothing.
func EntryOf(function *goja.Object) Callable {
	if implementationOf(function).kind == kinds.native {
		if call := behaviourOf(function).call; call != nil {
			return nativeEntry(call)
		}
	}
	// Any interface type with methods has the layout of goja's private one.
	entry, _ := any(*(*Callable)(unsafe.Pointer(function))).(Callable)
	return entry
}

// A functionTemplate is the operands of an instruction that makes a function.
type functionTemplate struct {
	prg    *program
	name   unistring.String
	source string
	length int
	strict bool
}

// closureMaker returns a function that does what a newFunc or newArrowFunc does.
func (o operation) closureMaker() func(*machine) goja.Value {
	kind, path, isArrow := kinds.function, []string(nil), o.name == "newArrowFunc"
	if isArrow {
		kind, path = kinds.arrow, []string{"newFunc"}
	}
	template := operandOf[functionTemplate](o, path...)
	names, name := sharedNames("length", "name"), nameValue(template.name)

	type closure struct {
		arrowFunction
		name descriptor
	}
	return func(m *machine) goja.Value {
		r := m.realm()
		object, f := allocate[closure](r, kind, "Function", r.builtins.functionPrototype, names)
		f.lenProp.value, f.lenProp.configurable = integerValue(int64(template.length)), true
		f.name.value, f.name.configurable = name, true
		f.values["length"], f.values["name"] = f.lenProp.entry(), f.name.entry()
		f.stash, f.privEnv, f.prg, f.src, f.strict = m.stash, m.privEnv, template.prg, template.source, template.strict
		if isArrow {
			f.newTarget = m.newTarget
		}
		if isArrow && m.sb > 0 {
			f.funcObj, _ = m.stack[m.sb-1].(*goja.Object)
			if outer := objectOfKind[arrowFunction](m.stack[m.sb-1], kinds.arrow); outer != nil {
				f.funcObj = outer.funcObj
			}
		}
		return object
	}
}

// codeOfFunction returns the code of a function or class constructor, or nil.
func codeOfFunction(function *goja.Object) *program {
	if offset, found := findField[*program](reflectObject(function).Type(), "prg"); found {
		return *(**program)(unsafe.Add(implementationOf(function).data, offset))
	}
	return nil
}
