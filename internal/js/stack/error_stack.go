// Package stack gives errors V8's stack traces and wording, and takes a frame's position back to
// the text that its author wrote. Except where a comment says otherwise, it runs on the
// runtime's own goroutine.
package stack

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// As in V8, an error's `stack` is an accessor of its own that formats the
// frames when it is first read, so making an error only copies them.

// A Realm is the stack traces of one runtime.
type Realm struct {
	*interpreter.Realm
	*Agent

	base               *goja.Object // The class Error.
	getStack, setStack *goja.Object
	defaultPrepare     *goja.Object
	toString           *goja.Object
	callSitePrototype  *goja.Object

	// preparing is set while Error.prepareStackTrace runs, since it may read
	// the stack of another error.
	preparing bool
}

// An Agent is what the realms on one machine share, since a stack has frames from any of them.
type Agent struct {
	// MapPosition, if set, has the last word on each position in a stack trace.
	MapPosition func(*Source, Position) Position

	first   *Realm
	sources map[string]*Source
}

// Init is for a runtime that has run nothing yet. parent may be nil.
func (r *Realm) Init(realm *interpreter.Realm, parent *Realm) {
	r.Realm, r.Agent = realm, &Agent{first: r}
	if parent != nil {
		r.Agent = parent.Agent
	}
	for _, class := range r.ErrorClasses() {
		objects.WrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original gojaabi.Constructor) *goja.Object {
			failure := original(args, newTarget)
			// goja names the class as the target, and a script's `new` names none.
			if newTarget == class {
				r.reword(failure, args)
				newTarget = nil
			}
			r.adoptStack(failure, newTarget)
			return failure
		})
		objects.ConstructOnCall(class)
	}

	r.base = r.ErrorClasses()[objects.Error]
	r.defaultPrepare = r.NewFunction("ErrorPrepareStackTrace", 2, r.prepareStackTrace)
	statics := r.Adopt(r.base)
	statics.Method("captureStackTrace", 2, r.captureStackTrace)
	if parent == nil {
		statics.PutHidden(objects.NameKey("prepareStackTrace"), r.defaultPrepare)
	}
	statics.Put(objects.NameKey("stackTraceLimit"), gojaabi.Integer(10))
	r.toString = objects.Member(objects.Member(r.base, "prototype"), "toString")
}

// adoptStack gives a new error V8's kind of stack. subclass is the class that
// `new` was applied to, whose constructors the stack leaves out.
func (r *Realm) adoptStack(failure, subclass *goja.Object) {
	frames := gojaabi.ErrorFrames(failure)
	for class := subclass; class != nil; class = class.Prototype() {
		if interpreter.BytecodeOf(class) != nil {
			if rest, found := framesAbove(*frames, class); found {
				*frames = rest
			}
			break
		}
	}
	*frames = r.trace(*frames)

	gojaabi.WithholdStack(failure)
	r.deferStack(failure, r.errorStackGetter())

	gojaabi.ListFirst(failure) // As V8 does.
}

func (r *Realm) deferStack(object, getter *goja.Object) {
	if r.setStack == nil {
		r.setStack = r.NewFunction("", 1, func(call goja.FunctionCall) goja.Value {
			if object, ok := call.This.(*goja.Object); ok {
				settleStack(object, call.Argument(0))
			}
			return goja.Undefined()
		})
	}
	accessor := goja.PropertyDescriptor{Getter: getter, Setter: r.setStack, Configurable: goja.FLAG_TRUE, Enumerable: goja.FLAG_FALSE}
	objects.NameKey("stack").Define(object, accessor, true)
}

// settleStack turns the accessor into plain data. A frozen object refuses, and
// then formats its stack on every read.
func settleStack(object *goja.Object, stack goja.Value) goja.Value {
	_ = object.DefineDataProperty("stack", stack, goja.FLAG_TRUE, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET)
	return stack
}

// errorStackGetter returns the getter that all true errors share.
func (r *Realm) errorStackGetter() *goja.Object {
	if r.getStack == nil {
		r.getStack = r.NewFunction("", 0, func(call goja.FunctionCall) goja.Value {
			object, _ := call.This.(*goja.Object)
			for ; object != nil; object = object.Prototype() {
				if frames := gojaabi.ErrorFrames(object); frames != nil {
					return settleStack(object, r.formatStack(object, *frames))
				}
			}
			return goja.Undefined()
		})
	}
	return r.getStack
}

func (r *Realm) captureStackTrace(call goja.FunctionCall) goja.Value {
	object, ok := call.Argument(0).(*goja.Object)
	if !ok {
		panic(r.NewError(objects.TypeError, "Invalid argument %s", call.Argument(0)))
	}

	frames := r.VM.CaptureCallStack(0, nil)
	if top := call.Argument(1); objects.IsCallable(top) {
		// A native function or an implicit constructor leaves no frame to find.
		if function := top.(*goja.Object); interpreter.BytecodeOf(function) != nil {
			frames, _ = framesAbove(frames, function)
		}
	}
	frames = r.trace(frames)

	if own := gojaabi.ErrorFrames(object); own != nil {
		*own = frames
		r.deferStack(object, r.errorStackGetter())
		return goja.Undefined()
	}
	r.deferStack(object, r.NewFunction("", 0, func(goja.FunctionCall) goja.Value {
		return settleStack(object, r.formatStack(object, frames))
	}))
	return goja.Undefined()
}

// framesAbove returns the callers of the innermost call of function.
func framesAbove(frames []goja.StackFrame, function *goja.Object) ([]goja.StackFrame, bool) {
	code := interpreter.BytecodeOf(function)
	for i := range frames {
		if code != nil && gojaabi.Runs(&frames[i], code) {
			return frames[i+1:], true
		}
	}
	return nil, false
}

// DriverName is the file whose frames V8, with native async generators, would not show.
const DriverName = "node:internal/async_generator"

// trace turns the running frames into those of a stack trace.
func (r *Realm) trace(running []goja.StackFrame) []goja.StackFrame {
	limit := r.stackTraceLimit()
	return visibleFrames(r.AppendAwaiting(visibleFrames(running, limit), limit), limit)
}

// visibleFrames keeps, in place, up to limit frames that run JavaScript.
func visibleFrames(frames []goja.StackFrame, limit int) []goja.StackFrame {
	kept := frames[:0]
	for i := 0; i < len(frames) && len(kept) < limit; i++ {
		if gojaabi.IsScript(&frames[i]) && frames[i].SrcName() != DriverName {
			kept = append(kept, frames[i])
		}
	}
	if cap(kept) > 4*len(kept)+32 {
		return slices.Clone(kept)
	}
	return kept
}

func (r *Realm) stackTraceLimit() int {
	limit := r.base.Get("stackTraceLimit")
	if limit == nil || !goja.IsNumber(limit) {
		return 0
	}
	return int(limit.ToInteger())
}

// Frames returns the stack that an error recorded, or nil for other values.
func (r *Realm) Frames(value goja.Value) []goja.StackFrame {
	if object, ok := value.(*goja.Object); ok {
		if frames := gojaabi.ErrorFrames(object); frames != nil {
			return *frames
		}
	}
	return nil
}

// CallStack returns up to limit of the running JavaScript frames, innermost
// first.
func (r *Realm) CallStack(limit int) []goja.StackFrame {
	return visibleFrames(r.VM.CaptureCallStack(0, nil), limit)
}

func (r *Realm) formatStack(object *goja.Object, frames []goja.StackFrame) goja.Value {
	custom := objects.Property(r.base, "prepareStackTrace")
	if !objects.IsCallable(custom) && r != r.first {
		return r.first.formatStack(object, frames)
	}
	if objects.IsCallable(custom) && custom != r.defaultPrepare && !r.preparing {
		r.preparing = true
		defer func() { r.preparing = false }()
		return objects.Invoke(custom.(*goja.Object), r.base, object, r.newCallSites(frames))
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
	r.ForEach(call.Argument(1), func(site goja.Value) { lines = append(lines, site.String()) })
	return r.joinStack(call.Argument(0), lines)
}

func (r *Realm) joinStack(failure goja.Value, lines []string) goja.Value {
	var stack goja.StringBuilder
	stack.WriteString(objects.Invoke(r.toString, failure).(goja.String))
	for _, line := range lines {
		stack.WriteUTF8String("\n    at " + line)
	}
	return stack.String()
}
