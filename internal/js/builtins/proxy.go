package builtins

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// replaceProxy makes the class give our proxies. goja's are slow, have other messages than V8's, and
// give a trap an array whose storage is the operand stack.
func (r *Realm) replaceProxy(class Value) {
	objects.BehaviourOf(class.(*goja.Object)).Construct = func(args []Value, _ *goja.Object) *goja.Object {
		call := Call{Arguments: args}
		return r.NewProxy(call.Argument(0), call.Argument(1)).Value()
	}
	r.Adopt(class.(*goja.Object)).Replace("revocable", func(call Call) Value {
		proxy := r.NewProxy(call.Argument(0), call.Argument(1))
		revoke := r.NewFunction("", 0, func(Call) Value {
			proxy.Revoke()
			return gojaabi.Undefined
		})
		return objects.Fill(r.NewObject().Value(), []string{"proxy", "revoke"}, proxy.Value(), revoke)
	})
}
