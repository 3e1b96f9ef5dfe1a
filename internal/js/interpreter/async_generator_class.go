package interpreter

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
)

// asyncGeneratorIntrinsics makes the prototypes, which goja lacks, on first use.
func (r *Realm) asyncGeneratorIntrinsics() *generatorIntrinsics {
	if r.asyncGenerators != nil {
		return r.asyncGenerators
	}
	class, functions := r.NewConstructor("AsyncGeneratorFunction", 1, false)
	prototype := r.NewInstance(r.newAsyncIteratorPrototype(), 0)
	readOnly := func(value Value) Value { return (&gojaabi.Descriptor{Value: value, Configurable: true}).Entry() }

	class.SetProto(objects.Member(r.FunctionPrototype.Value(), "constructor"), true)
	class.AddProp("prototype", functions, false, false, false)

	inherited := objects.Of(functions)
	inherited.SetProto(r.FunctionPrototype.Value(), true)
	inherited.Delete(constructorKey, true) // V8 lists it second.
	inherited.AddProp("prototype", prototype.Value(), false, false, true)
	inherited.AddProp("constructor", class.Value(), false, false, true)
	inherited.AddSym(goja.SymToStringTag, readOnly(gojaabi.ASCII("AsyncGeneratorFunction")))

	prototype.AddProp("constructor", functions, false, false, true)
	for _, kind := range [...]request{nextRequest, returnRequest, throwRequest} {
		prototype.Method(string(kind), 1, func(call goja.FunctionCall) Value { return r.enqueue(call.This, kind, call.Argument(0)) })
	}
	prototype.AddSym(goja.SymToStringTag, readOnly(gojaabi.ASCII("AsyncGenerator")))

	r.asyncGenerators = &generatorIntrinsics{functions: functions, prototype: prototype.Value()}
	if r.onFunctionClass != nil {
		r.onFunctionClass(class.Value(), "async function*")
	}
	return r.asyncGenerators
}

func (r *Realm) newAsyncIteratorPrototype() *goja.Object {
	prototype := r.NewObject()
	self := func(call goja.FunctionCall) Value { return call.This }
	prototype.PutHidden(objects.SymbolKey(goja.SymAsyncIterator), r.NewFunction("[Symbol.asyncIterator]", 0, self))
	prototype.PutHidden(objects.SymbolKey(objects.SymAsyncDispose), r.NewFunction("[Symbol.asyncDispose]", 0, r.disposeOfAsyncIterator))
	return prototype.Value()
}

func (r *Realm) disposeOfAsyncIterator(call goja.FunctionCall) Value {
	disposed := r.Promises.New()
	settle := func(result Value, rejected bool) {
		if rejected {
			disposed.Reject(result)
		} else {
			disposed.Fulfil(gojaabi.Undefined)
		}
	}
	if thrown := r.Machine.Try(func() {
		if method := r.GetProperty(call.This, objects.NameKey("return")); gojaabi.IsNullish(method) {
			disposed.Fulfil(gojaabi.Undefined)
		} else {
			r.Promises.Await(r.CallMethod(method, call.This), promise.ReactionFunc(settle))
		}
	}); thrown != nil {
		disposed.Reject(thrown)
	}
	return disposed.Value()
}
