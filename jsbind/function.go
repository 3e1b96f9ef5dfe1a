package jsbind

import "github.com/gonode/gonode/internal/js/objects"

// A Func is a JavaScript function, ready to be called from Go. The zero Func
// stands for no function.
type Func struct{ Object *Object }

// AsFunc returns v as a Func, and whether it is a function. v may be nil.
func AsFunc(v Value) (Func, bool) {
	if !IsFunction(v) {
		return Func{}, false
	}
	return Func{v.(*Object)}, true
}

// IsFunction reports whether v can be called.
func IsFunction(v Value) bool { return objects.IsCallable(v) }

// Valid reports whether f holds a function.
func (f Func) Valid() bool { return f.Object != nil }

// Call calls the function. What it throws passes through as a panic.
func (f Func) Call(this Value, args ...Value) Value { return objects.Invoke(f.Object, this, args...) }

// NewFunction makes a native function.
func (r *Realm) NewFunction(name string, length int, native Native) *Object {
	return r.Engine.NewFunction(name, length, native)
}

// NewFunc makes an anonymous native function, such as a listener or a callback.
func (r *Realm) NewFunc(native Native) Func {
	return Func{r.NewFunction("", 0, native)}
}

// Invoke calls a method by its ASCII name, so that a script's override is honoured.
func (r *Realm) Invoke(object *Object, method string, args ...Value) Value {
	fn, ok := AsFunc(r.Lookup(object, method))
	if !ok {
		panic(r.NewError("TypeError", method+" is not a function"))
	}
	return fn.Call(object, args...)
}

// Construct is JavaScript's new.
func (r *Realm) Construct(constructor Value, args ...Value) *Object {
	if objects.ConstructorOf(constructor) == nil {
		panic(r.NewError("TypeError", objects.Describe(constructor)+" is not a constructor"))
	}
	return r.Engine.Construct(constructor.(*Object), args, nil)
}

// must rethrows an exception that goja's API returned as an error.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
