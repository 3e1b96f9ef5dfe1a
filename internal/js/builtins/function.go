package builtins

import (
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

func (r *Realm) replaceFunctionMethods() {
	functions := r.FunctionPrototype
	functions.Replace("call", func(call Call) Value {
		return objects.Invoke(r.thisFunction(call, "call"), call.Argument(0), argumentsFrom(call, 1)...)
	})
	functions.Replace("apply", func(call Call) Value {
		function := r.thisFunction(call, "apply")
		return objects.Invoke(function, call.Argument(0), r.argumentList(call.Argument(1))...)
	})
	functions.Replace("bind", r.bind)
	functions.Shortcut("toString", r.functionSource)

	// The same function guards `arguments`, and throws for all but goja's own sloppy functions.
	objects.Wrap(gojaabi.DescriptorOf(functions.Own(objects.NameKey("caller"))).GetterFunc, func(call Call, original gojaabi.Native) Value {
		if closure := interpreter.PlainClosure(call.This); closure != nil && closure.IsSloppy() {
			return gojaabi.Null
		}
		return original(call)
	})
}

func (r *Realm) thisFunction(call Call, method string) *goja.Object {
	r.NoteAccess()
	if !objects.IsCallable(call.This) {
		panic(r.NewError(objects.TypeError, "Function.prototype.%s was called on %s, which is not a function", method, objects.Describe(call.This)))
	}
	return call.This.(*goja.Object)
}

// argumentList returns the values of an array-like object, for reading at once.
func (r *Realm) argumentList(value Value) []Value {
	if gojaabi.IsNullish(value) {
		return nil
	}
	list, ok := value.(*goja.Object)
	if !ok {
		panic(r.NewError(objects.TypeError, "CreateListFromArrayLike called on non-object"))
	}
	if values := objects.ArgumentValues(list); values != nil {
		return values
	}

	length := objects.LengthOf(list)
	if length > interpreter.MaxArguments {
		panic(r.StackOverflow())
	}
	if array, elements := r.storage(list); array != nil {
		return elements
	}
	values := make([]Value, length)
	for i := range values {
		values[i] = list.GetIdx(int64(i))
	}
	return values
}

func (r *Realm) functionSource(call Call) Value {
	object, ok := call.This.(*goja.Object)
	if !ok {
		return nil
	}
	if function, isOurs := gojaabi.ImplementationOf(object).(objects.Callable); isOurs {
		return r.VM.ToValue(function.Source())
	}
	if objects.IsProxy(object) && objects.IsCallable(object) {
		return gojaabi.ASCII(nativeSource)
	}
	return nil
}

const nativeSource = "function () { [native code] }"

// A boundFunction is what bind returns.
type boundFunction struct {
	objects.Function
	realm  *Realm
	target *goja.Object
	this   Value
	args   []Value

	// length and name are the target's, or nil if it had those that it started with.
	length, name Value
}

func (r *Realm) bind(call Call) Value {
	if !objects.IsCallable(call.This) {
		panic(r.NewError(objects.TypeError, "Bind must be called on a function"))
	}
	target := call.This.(*goja.Object)
	bound := &boundFunction{realm: r, target: target, this: call.Argument(0), args: slices.Clone(argumentsFrom(call, 1))}
	prototype := target.Prototype()

	if ours, ok := gojaabi.ImplementationOf(target).(interface{ IsPristine() bool }); !ok || !ours.IsPristine() {
		bound.length = gojaabi.Undefined
		if objects.NameKey("length").IsOwn(target) {
			bound.length = objects.Property(target, "length")
		}
		bound.name = objects.Property(target, "name")
	}
	return bound.Init(&r.Realm.Realm, bound, prototype, false)
}

func (b *boundFunction) OwnProperties() []Value {
	if b.name == nil {
		initial := gojaabi.ImplementationOf(b.target).(objects.Callable).OwnProperties()
		b.length, b.name = gojaabi.DescriptorOf(initial[0]).Value, gojaabi.DescriptorOf(initial[1]).Value
	}

	length, name := 0.0, gojaabi.ASCII("bound ")
	if declared, isNumber := gojaabi.AsNumber(b.length); isNumber && declared > float64(len(b.args)) {
		length = math.Trunc(declared) - float64(len(b.args))
	}
	if gojaabi.IsString(b.name) {
		name = gojaabi.Concat(name, b.name)
	}
	return objects.LengthAndName(gojaabi.Number(length), name)
}

func (b *boundFunction) Source() string { return nativeSource }

func (b *boundFunction) Call(call Call) Value {
	return objects.Invoke(b.Value(), gojaabi.Undefined, call.Arguments...)
}

func (b *boundFunction) CallOnStack(m *gojaabi.Machine, base int, _ Value) Value {
	b.realm.NoteAccess()
	m.SetAt(base, b.target)
	m.SetAt(base+1, b.this)
	if len(b.args) > 0 {
		m.Reserve(len(b.args))
		args := m.Above(base + 2)
		copy(args[len(b.args):], args)
		copy(args, b.args)
	}
	return objects.CallOnStack(m, b.target, base)
}

func (b *boundFunction) AssertConstructor() gojaabi.Constructor {
	b.realm.NoteAccess()
	if objects.ConstructorOf(b.target) == nil {
		return nil
	}
	return func(args []Value, newTarget *goja.Object) *goja.Object {
		if newTarget == b.Value() {
			newTarget = nil
		}
		return b.realm.Construct(b.target, slices.Concat(b.args, args), newTarget)
	}
}

func (b *boundFunction) HasInstance(value Value) bool { return b.realm.InstanceOf(value, b.target) }
