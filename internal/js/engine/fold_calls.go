package engine

import "github.com/dop251/goja"

// forwardingCall is a call that may be of Function.prototype.call or apply. goja runs
// those as native functions, which start a second interpreter loop. Here they only
// rearrange the stack.
func (r *run) forwardingCall(o *operation) step {
	count, arguments := o.number(), r.arguments
	passesArguments := count == 2 && len(r.pending) > 0 && r.pending[len(r.pending)-1].isArguments
	if passesArguments {
		r.pending[len(r.pending)-1] = expression{compute: arguments.unmade}
	}

	return func(m *machine) {
		builtins := &m.realm().builtins
		callee, _ := (*m.peek(count)).(*goja.Object)
		if callee == builtins.apply && count == 2 && applyDirectly(m) {
			return
		}
		if passesArguments {
			object := arguments.object(m)
			*m.peek(0) = object
			m.goTo(o.pc)
		}
		if callee == builtins.call && count > 0 && isPlainFunction(*m.peek(count + 1)) {
			callDirectly(m, count-1)
			return
		}
		o.exec(m)
	}
}

func isPlainFunction(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && (isScriptFunction(object) || implementationOf(object).kind == kinds.native)
}

// callDirectly turns `function, call, this, arguments…` on the stack into a call of function.
func callDirectly(m *machine, count int) {
	frame := m.operands()
	frame = frame[len(frame)-count-3:]
	function := frame[0]
	frame[0], frame[1] = frame[2], function
	copy(frame[2:], frame[3:])
	m.drop(1)
	m.call(function.(*goja.Object), count)
}

// applyDirectly does the same for `function, apply, this, list`, if it can.
func applyDirectly(m *machine) bool {
	const maxSpread = 1000

	list := *m.peek(0)
	first, dense := arrayOf(list).denseElements()
	var rest []goja.Value
	if saved, ok := list.(*savedArguments); ok {
		first, rest, dense = saved.declared, saved.extra, true
	}
	if !dense || len(first) > maxSpread || !isPlainFunction(*m.peek(3)) {
		return false
	}

	m.drop(1)
	for _, values := range [...][]goja.Value{first, rest} {
		for _, value := range values {
			m.push(orUndefined(value))
		}
	}
	callDirectly(m, len(first)+len(rest))
	return true
}

func (o operation) isAwait() bool {
	const await = 5
	return *operandOf[uint8](o, "resultType") == await
}

// await spares goja the promise, with its two resolving functions, that it makes for
// a primitive value. Awaiting a settled promise reads its result at once, so one serves for all.
func await(o *operation) step {
	return func(m *machine) {
		if value := *m.peek(0); isSmallPrimitive(value) {
			promise := m.realm().settledWith(value)
			*m.peek(0) = promise
		}
		o.exec(m)
	}
}

// isSmallPrimitive leaves out what would cost memory to keep until the next await.
func isSmallPrimitive(value goja.Value) bool {
	const maxLength = 1024
	if text, ok := value.(goja.String); ok {
		return text.Length() <= maxLength
	}
	return !isObject(value)
}

type settledPromise struct {
	promise *goja.Object
	result  *goja.Value
}

func (r *Realm) settledWith(value goja.Value) *goja.Object {
	if r.settled.promise == nil {
		r.vm.GlobalObject().Get("Promise")
		promise, resolve, _ := r.vm.NewPromise()
		throwIf(resolve(nil))
		object := r.vm.ToValue(promise).(*goja.Object)
		defineConstant(object, "constructor", r.builtins.promise)
		r.settled = settledPromise{object, resultOf(object)}
	}
	*r.settled.result = value
	return r.settled.promise
}
