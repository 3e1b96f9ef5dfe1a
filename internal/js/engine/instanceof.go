package engine

import "github.com/dop251/goja"

// repairInstanceof lets a proxy of a class stand on the right of instanceof,
// where goja throws.
func (r *Realm) repairInstanceof() {
	hasInstance := r.prototype("Function").GetSymbol(goja.SymHasInstance).(*goja.Object)
	r.wrapFunction(hasInstance, func(call goja.FunctionCall, original native) goja.Value {
		r.adoptAsyncMethod(call.Argument(0))
		if class, ok := call.This.(*goja.Object); ok && IsProxy(class) {
			return r.vm.ToValue(r.isInstance(call.Argument(0), class))
		}
		return original(call)
	})
}

func (r *Realm) isInstance(value goja.Value, class *goja.Object) bool {
	object, isObject := value.(*goja.Object)
	if _, isFunction := goja.AssertFunction(class); !isFunction || !isObject {
		return false
	}
	found := property(class, "prototype")
	prototype, ok := found.(*goja.Object)
	if !ok {
		panic(r.newError("TypeError", "Function has non-object prototype '%s' in instanceof check", found))
	}
	for object != nil {
		if object = object.Prototype(); object == prototype {
			return true
		}
	}
	return false
}
