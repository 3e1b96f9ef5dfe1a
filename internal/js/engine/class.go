package engine

import "github.com/dop251/goja"

// newClass makes a built-in class that can be subclassed and must be called
// with `new`. initialize receives the new instance.
func (r *Realm) newClass(name string, length int, initialize func(this *goja.Object, args []goja.Value)) (class, prototype *goja.Object) {
	class = r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
		initialize(call.This, call.Arguments)
		return call.This
	}).(*goja.Object)
	r.rename(class, name, length)

	r.RequireNew(class, "Constructor "+name+" requires 'new'")
	return class, member(class, "prototype")
}

// RequireNew makes a plain call of a native constructor throw a TypeError.
func (r *Realm) RequireNew(class *goja.Object, message string) {
	behaviourOf(class).call = func(goja.FunctionCall) goja.Value { panic(r.newError("TypeError", "%s", message)) }
}

// hidden attaches a Go value to objects, out of the reach of scripts. The value
// lives as long as its object does.
type hidden[T any] struct {
	realm       *Realm
	table       *goja.Object
	read, write native
}

// A box carries a Go value through a WeakMap. Scripts never see one, so the
// embedded interface is never called.
type box[T any] struct {
	goja.DynamicObject
	value T
}

func newHidden[T any](r *Realm) *hidden[T] {
	table, err := r.vm.New(r.global("WeakMap"))
	throwIf(err)
	return &hidden[T]{r, table, callable(table.Get("get")), callable(table.Get("set"))}
}

func (h *hidden[T]) set(object *goja.Object, value T) {
	invoke(h.write, h.table, object, h.realm.vm.NewDynamicObject(&box[T]{value: value}))
}

func (h *hidden[T]) get(object goja.Value) (value T, ok bool) {
	if found, ok := invoke(h.read, h.table, object).Export().(*box[T]); ok {
		return found.value, true
	}
	return value, false
}

// require returns the value of a method's receiver, or throws.
func (h *hidden[T]) require(receiver goja.Value, method string) T {
	value, ok := h.get(receiver)
	if !ok {
		panic(h.realm.newError("TypeError", "Method %s called on incompatible receiver", method))
	}
	return value
}
