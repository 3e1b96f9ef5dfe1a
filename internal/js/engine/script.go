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

// CallName is a global constant for transformed code: call(function, this, ...arguments). It is
// no identifier, so no script can write it.
const CallName = "%call"

// A Script is a compiled program with what it takes to run it. It is immutable,
// and runtimes may share it.
type Script struct {
	Source  *stack.Source
	Program *interpreter.Template
	// UsesCall says that it mentions CallName.
	UsesCall bool
}

// RunScript runs a script and returns its completion value. It throws as a native
// function does, and stack traces show positions in the script's source.
func (r *Realm) RunScript(script *Script) goja.Value { return r.RunScriptAs(script, nil) }

// RunScriptAs is RunScript with a value for Referrer to give.
func (r *Realm) RunScriptAs(script *Script, referrer *goja.Object) goja.Value {
	r.Stack.Register(script.Source)
	r.declareCallFor(script)
	return r.RunAs(script.Program, referrer)
}

// DeclareGlobal adds a global constant, which code can name but not find on globalThis.
func (r *Realm) DeclareGlobal(name string, value goja.Value) {
	gojaabi.DeclareGlobal(r.VM, unistring.NewFromString(name), value)
}

func (r *Realm) declareCallFor(script *Script) {
	if script.UsesCall && !r.hasCall {
		r.hasCall = true
		r.DeclareGlobal(CallName, r.NewFunction("call", 2, func(call goja.FunctionCall) goja.Value {
			return r.CallMethod(call.Arguments[0], call.Arguments[1], call.Arguments[2:]...)
		}))
	}
}

// OnEval has compile make the code of each eval, so that it gets the same repairs as a file.
func (r *Realm) OnEval(compile func(code string, site gojaabi.EvalSite) *Script) {
	r.CompileEval = func(code string, site gojaabi.EvalSite) *interpreter.Template {
		script := compile(code, site)
		r.declareCallFor(script)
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
