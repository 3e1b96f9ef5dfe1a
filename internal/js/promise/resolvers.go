package promise

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// resolvers is the two functions that a script gets, of which only the first call counts.
type resolvers struct {
	pending         *Promise // Nil after that.
	resolve, reject resolver
}

type resolver struct {
	objects.Function
	pair *resolvers
}

func (p *Promise) resolvingFunctions() (resolve, reject *goja.Object) {
	pair := &resolvers{pending: p}
	return pair.resolve.init(pair), pair.reject.init(pair)
}

func (f *resolver) init(pair *resolvers) *goja.Object {
	realm := pair.pending.Realm()
	f.pair = pair
	return f.Init(realm, f, realm.FunctionPrototype.Value(), false)
}

func (f *resolver) Call(call goja.FunctionCall) Value {
	return objects.Invoke(f.Value(), call.This, call.Arguments...)
}

func (f *resolver) CallOnStack(m *gojaabi.Machine, base int, _ Value) Value {
	if target := f.pair.pending; target != nil {
		f.pair.pending = nil
		target.finish(goja.FunctionCall{Arguments: m.Above(base + 2)}.Argument(0), f == &f.pair.reject)
	}
	m.Truncate(base)
	return gojaabi.Undefined
}

func (f *resolver) OwnProperties() []Value {
	return objects.LengthAndName(gojaabi.Integer(1), gojaabi.EmptyString)
}

func (f *resolver) Source() string { return "function () { [native code] }" }
