package gonode

import (
	"context"

	"github.com/gonode/gonode/internal/host/convert"
	"github.com/gonode/gonode/jsbind"
)

// A Reference is the result of [Ref].
type Reference[T any] = convert.Reference[T]

// Ref hands a pointer to a script in place of a copy. The script sees its fields by their json
// names, and may set them, and its methods in lowerCamelCase, as synchronous host functions. It
// returns to Go as the same pointer.
func Ref[T any](pointer T) Reference[T] { return convert.Refer(pointer) }

// A Function is a script's function. Ask for one as a result, or as a parameter of
// a host function.
type Function struct {
	rt *Runtime
	fn jsbind.Func
}

// Call calls the function, as [Module.Call] calls an export.
func (f *Function) Call(ctx context.Context, result any, args ...any) error {
	return f.rt.call(ctx, result, args, func(args []jsbind.Value) jsbind.Value { return f.fn.Call(jsbind.Undefined, args...) })
}

// An Object is a script's object, held in place of a copy. Ask for one as a result, or as a
// parameter of a host function.
type Object struct {
	rt    *Runtime
	value jsbind.Value
}

// Call calls a method, as [Module.Call] calls an export.
func (o *Object) Call(ctx context.Context, method string, result any, args ...any) error {
	return o.rt.call(ctx, result, args, func(args []jsbind.Value) jsbind.Value {
		return o.rt.realm.CheckFunc(jsbind.Get(o.value, method), method).Call(o.value, args...)
	})
}

// Get stores a property in result, after awaiting it if it is a promise.
func (o *Object) Get(ctx context.Context, name string, result any) error {
	return o.rt.call(ctx, result, nil, func([]jsbind.Value) jsbind.Value { return jsbind.Get(o.value, name) })
}
