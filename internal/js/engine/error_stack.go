package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// As in V8, an error's `stack` is an accessor of its own that formats the
// frames when it is first read, so making an error only copies them.

type errorState struct {
	classes            map[string]*goja.Object
	base               *goja.Object
	getStack, setStack *goja.Object
	defaultPrepare     *goja.Object
	toString           native
	callSites          *callSiteClass

	// preparing is set while Error.prepareStackTrace runs, since it may read
	// the stack of another error.
	preparing bool
}

func (r *Realm) repairErrors() {
	names := [...]string{"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "EvalError", "URIError", "AggregateError"}
	state := &r.errors
	state.classes = make(map[string]*goja.Object, len(names))

	for _, name := range names {
		class := r.global(name)
		state.classes[name] = class
		r.wrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object {
			failure := original(args, newTarget)
			// Go code names the class as the target, and a script's `new` names none.
			if newTarget == class {
				r.rewordEngineError(failure, args)
				newTarget = nil
			}
			r.adoptStack(failure, newTarget)
			return failure
		})
		r.constructOnCall(class)
	}

	state.base = state.classes["Error"]
	state.defaultPrepare = r.function("ErrorPrepareStackTrace", 2, r.prepareStackTrace)
	r.defineMethod(state.base, "captureStackTrace", 2, r.captureStackTrace)
	defineHidden(state.base, "prepareStackTrace", state.defaultPrepare)
	throwIf(state.base.Set("stackTraceLimit", 10))

	// An error that is its own name or message would recurse without end.
	prototype := member(state.base, "prototype")
	r.wrap(prototype, "toString", r.limitNesting)
	state.toString = callable(prototype.Get("toString"))
}

// adoptStack gives a new error V8's kind of stack. subclass is the class that
// `new` was applied to, whose constructors the stack leaves out.
func (r *Realm) adoptStack(failure, subclass *goja.Object) {
	frames := errorFrames(failure)
	for class := subclass; class != nil; class = class.Prototype() {
		if codeOfFunction(class) != nil {
			if rest, found := r.framesAbove(*frames, class); found {
				*frames = rest
			}
			break
		}
	}
	*frames = r.visibleFrames(*frames, r.stackTraceLimit())

	withholdStack(failure)
	r.deferStack(failure, r.errorStackGetter())

	// V8 lists the stack first.
	names := *ordinaryPart(failure).table().names
	copy(names[1:], names)
	names[0] = "stack"
}

func (r *Realm) deferStack(object, getter *goja.Object) {
	state := &r.errors
	if state.setStack == nil {
		state.setStack = r.function("", 1, func(call goja.FunctionCall) goja.Value {
			if object, ok := call.This.(*goja.Object); ok {
				settleStack(object, call.Argument(0))
			}
			return goja.Undefined()
		})
	}
	throwIf(object.DefineAccessorProperty("stack", getter, state.setStack, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// settleStack turns the accessor into plain data. A frozen object refuses, and
// then formats its stack on every read.
func settleStack(object *goja.Object, stack goja.Value) goja.Value {
	_ = object.DefineDataProperty("stack", stack, goja.FLAG_TRUE, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET)
	return stack
}

// errorStackGetter returns the getter that all true errors share.
func (r *Realm) errorStackGetter() *goja.Object {
	if r.errors.getStack == nil {
		r.errors.getStack = r.function("", 0, func(call goja.FunctionCall) goja.Value {
			object, _ := call.This.(*goja.Object)
			for ; object != nil; object = object.Prototype() {
				if frames := errorFrames(object); frames != nil {
					return settleStack(object, r.formatStack(object, *frames))
				}
			}
			return goja.Undefined()
		})
	}
	return r.errors.getStack
}

func (r *Realm) captureStackTrace(call goja.FunctionCall) goja.Value {
	object, ok := call.Argument(0).(*goja.Object)
	if !ok {
		panic(r.newError("TypeError", "Invalid argument %s", call.Argument(0)))
	}

	frames := r.vm.CaptureCallStack(0, nil)
	if top := call.Argument(1); callable(top) != nil {
		// A native function or an implicit constructor leaves no frame to find.
		if function := top.(*goja.Object); codeOfFunction(function) != nil {
			frames, _ = r.framesAbove(frames, function)
		}
	}
	frames = r.visibleFrames(frames, r.stackTraceLimit())

	if own := errorFrames(object); own != nil {
		*own = frames
		r.deferStack(object, r.errorStackGetter())
		return goja.Undefined()
	}
	r.deferStack(object, r.function("", 0, func(goja.FunctionCall) goja.Value {
		return settleStack(object, r.formatStack(object, frames))
	}))
	return goja.Undefined()
}

// framesAbove returns the callers of the innermost call of function.
func (r *Realm) framesAbove(frames []goja.StackFrame, function *goja.Object) ([]goja.StackFrame, bool) {
	code := codeOfFunction(function)
	for i := range frames {
		if running, _ := placeOf(&frames[i]); code != nil && compiledForm(running) == code {
			return frames[i+1:], true
		}
	}
	return nil, false
}

// visibleFrames keeps, in place, up to limit frames that run JavaScript.
func (r *Realm) visibleFrames(frames []goja.StackFrame, limit int) []goja.StackFrame {
	kept := frames[:0]
	for i := 0; i < len(frames) && len(kept) < limit; i++ {
		if code, _ := placeOf(&frames[i]); code != nil && frames[i].SrcName() != driverName {
			kept = append(kept, frames[i])
		}
	}
	if cap(kept) > 4*len(kept)+32 {
		return slices.Clone(kept)
	}
	return kept
}

func (r *Realm) stackTraceLimit() int {
	limit := r.errors.base.Get("stackTraceLimit")
	if limit == nil || !goja.IsNumber(limit) {
		return 0
	}
	return int(limit.ToInteger())
}

// Frames returns the stack that an error recorded, or nil for other values.
func (r *Realm) Frames(value goja.Value) []goja.StackFrame {
	if object, ok := value.(*goja.Object); ok {
		if frames := errorFrames(object); frames != nil {
			return *frames
		}
	}
	return nil
}

// CallStack returns up to limit of the running JavaScript frames, innermost
// first.
func (r *Realm) CallStack(limit int) []goja.StackFrame {
	return r.visibleFrames(r.vm.CaptureCallStack(0, nil), limit)
}

func (r *Realm) formatStack(object *goja.Object, frames []goja.StackFrame) goja.Value {
	state := &r.errors
	custom := property(state.base, "prepareStackTrace")
	if prepare := callable(custom); prepare != nil && custom != state.defaultPrepare && !state.preparing {
		state.preparing = true
		defer func() { state.preparing = false }()
		return invoke(prepare, state.base, object, r.newCallSites(frames))
	}

	lines := make([]string, len(frames))
	for i, site := range r.callSites(frames) {
		lines[i] = site.String()
	}
	return r.joinStack(object, lines)
}

// prepareStackTrace is the default Error.prepareStackTrace, for the hooks that
// pass their call sites on to it.
func (r *Realm) prepareStackTrace(call goja.FunctionCall) goja.Value {
	var lines []string
	r.vm.ForOf(call.Argument(1), func(site goja.Value) bool {
		lines = append(lines, site.String())
		return true
	})
	return r.joinStack(call.Argument(0), lines)
}

func (r *Realm) joinStack(failure goja.Value, lines []string) goja.Value {
	var stack goja.StringBuilder
	stack.WriteString(invoke(r.errors.toString, failure).(goja.String))
	for _, line := range lines {
		stack.WriteUTF8String("\n    at " + line)
	}
	return stack.String()
}
