package engine

import (
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/stack"
)

// SupportName is the global lexical binding through which transformed code reaches the
// engine's support functions. It is no identifier, so no script can write it.
const SupportName = "%engine"

// Support is a set of things that a script needs from the engine.
type Support uint8

const (
	// AsyncGenerators is the functions of async_generator.js.
	AsyncGenerators Support = 1 << iota

	// Calls is call(function, this, ...arguments).
	Calls
)

// A Script is a compiled program with what it takes to run it. It is immutable,
// and runtimes may share it.
type Script struct {
	Source  *stack.Source
	Program *interpreter.Template
	Needs   Support
}

type supportState struct {
	installed Support
	functions *objects.Object
}

// RunScript runs a script and returns its completion value. It throws as a native
// function does, and stack traces show positions in the script's source.
func (r *Realm) RunScript(script *Script) goja.Value { return r.RunScriptAs(script, nil) }

// RunScriptAs is RunScript with a value for Referrer to give.
func (r *Realm) RunScriptAs(script *Script, referrer *goja.Object) goja.Value {
	r.Stack.Register(script.Source)
	r.install(script.Needs)
	return r.RunAs(script.Program, referrer)
}

// DeclareGlobal adds a global constant, which code can name but not find on globalThis.
func (r *Realm) DeclareGlobal(name string, value goja.Value) {
	gojaabi.DeclareGlobal(r.VM, unistring.NewFromString(name), value)
}

func (r *Realm) install(needs Support) {
	state := &r.support
	missing := needs &^ state.installed
	if missing == 0 {
		return
	}
	if state.functions == nil {
		state.functions = r.NewInstance(nil, 0)
		r.DeclareGlobal(SupportName, state.functions.Value())
	}

	if missing&AsyncGenerators != 0 {
		r.Builtins.AddAsyncGeneratorSupport(state.functions.Value())
	}
	if missing&Calls != 0 {
		state.functions.Method("call", 2, func(call goja.FunctionCall) goja.Value {
			return r.CallMethod(call.Arguments[0], call.Arguments[1], call.Arguments[2:]...)
		})
	}
	state.installed |= missing
}

// Drive runs a generator that yields wherever an async function would await,
// and returns the promise that the async function would.
func (r *Realm) Drive(generator *goja.Object) *goja.Object {
	r.install(AsyncGenerators)
	return objects.Invoke(objects.Member(r.support.functions.Value(), "drive"), goja.Undefined(), generator).(*goja.Object)
}

// OnEval has compile make the code of each eval, so that it gets the same repairs as a file.
func (r *Realm) OnEval(compile func(code string, site gojaabi.EvalSite) *Script) {
	r.CompileEval = func(code string, site gojaabi.EvalSite) *interpreter.Template {
		script := compile(code, site)
		r.install(script.Needs)
		return script.Program
	}
}

// OnNewFunction has compile make the functions of `new Function` and its async and generator
// kin, so that they get the same repairs as a file. compile receives a function expression
// and returns its value. Call it before any script runs.
func (r *Realm) OnNewFunction(compile func(expression string) goja.Value) {
	r.OnFunctionClass(func(class *goja.Object, keyword string) {
		objects.BehaviourOf(class).Construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
			parts := make([]string, max(len(args), 1))
			for i, arg := range args {
				parts[i] = r.ToString(arg).String()
			}
			last := len(parts) - 1
			function := compile("(" + keyword + " anonymous(" + strings.Join(parts[:last], ",") + "\n) {\n" + parts[last] + "\n})").ToObject(r.VM)
			if newTarget != nil && newTarget != class {
				gojaabi.ImplementationOf(function).SetProto(objects.PrototypeFor(newTarget, function.Prototype()), true)
			}
			return function
		}
		objects.ConstructOnCall(class)
	})
}
