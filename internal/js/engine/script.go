package engine

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

// SupportName is the global lexical binding through which transformed code
// reaches the engine's support functions. It is no property of globalThis.
const SupportName = "$$engine"

// Support is a set of things that a script needs from the engine.
type Support uint8

const (
	// AsyncGenerators is the functions of async_generator.js.
	AsyncGenerators Support = 1 << iota

	// RegExpLiterals is regExp(pattern, flags), which stands for a literal.
	RegExpLiterals

	// LastMatch is RegExp.$1 and its kin.
	LastMatch

	// NewTarget is newTarget(), which stands for new.target.
	NewTarget

	// Calls is call(function, this, ...arguments).
	Calls
)

// A Script is a compiled program with what it takes to run it. It is immutable,
// and runtimes may share it.
type Script struct {
	Source  *Source
	Program *goja.Program
	Needs   Support
}

type supportState struct {
	installed Support
	functions *goja.Object
}

// Run runs a script and returns its completion value. It throws as a native
// function does, and stack traces show positions in the script's source.
func (r *Realm) Run(script *Script) goja.Value {
	if script.Source.Name != EvalName {
		r.sourcesLock.Lock()
		if r.sources == nil {
			r.sources = make(map[string]*Source)
		}
		r.sources[script.Source.Name] = script.Source
		r.sourcesLock.Unlock()
	}
	r.install(script.Needs)
	return r.runProgram(script.Program)
}

func (r *Realm) runProgram(program *goja.Program) goja.Value {
	value, err := r.vm.RunProgram(program)
	throwIf(err)
	return value
}

// DeclareGlobal adds a global lexical binding, which scripts can name but not
// find on globalThis.
func (r *Realm) DeclareGlobal(name string, value goja.Value) {
	setter, err := r.vm.RunString("let " + name + "; (value) => { " + name + " = value; }")
	throwIf(err)
	invoke(callable(setter), goja.Undefined(), value)
}

// embedded compiles one of the package's own files on first use. Each is the
// body of a function with the given parameters.
func embedded(name string, body *string, parameters ...string) func() *goja.Program {
	return sync.OnceValue(func() *goja.Program {
		code := "(function (" + strings.Join(parameters, ", ") + ") {" + *body + "\n})"
		return Prepare(goja.MustCompile("node:internal/"+name, code, true))
	})
}

func (r *Realm) runEmbedded(program func() *goja.Program, args ...goja.Value) goja.Value {
	return invoke(callable(r.runProgram(program())), goja.Undefined(), args...)
}

//go:embed async_generator.js
var asyncGeneratorSource string

// driverName is the file whose frames V8, with native async generators, would not show.
const driverName = "node:internal/async_generator"

var asyncGeneratorProgram = embedded("async_generator", &asyncGeneratorSource, "support", "native")

func (r *Realm) declareSupport() {
	if state := &r.support; state.functions == nil {
		state.functions = r.vm.CreateObject(nil)
		r.defineMethod(state.functions, "prepare", 0, r.prepareCaller)
		r.DeclareGlobal(SupportName, state.functions)
	}
}

func (r *Realm) install(needs Support) {
	state := &r.support
	missing := needs &^ state.installed
	if missing == 0 {
		return
	}
	r.declareSupport()

	if missing&AsyncGenerators != 0 {
		r.runEmbedded(asyncGeneratorProgram, state.functions, r.asyncGeneratorNatives())
	}
	if missing&RegExpLiterals != 0 {
		r.defineMethod(state.functions, "regExp", 2, func(call goja.FunctionCall) goja.Value {
			return r.constructRegExp(call.Arguments, nil)
		})
	}
	if missing&LastMatch != 0 {
		r.trackLastMatch()
	}
	if missing&NewTarget != 0 {
		r.defineMethod(state.functions, "newTarget", 0, func(goja.FunctionCall) goja.Value {
			return orUndefined(machineOf(r.vm).callerNewTarget())
		})
	}
	if missing&Calls != 0 {
		r.defineMethod(state.functions, "call", 2, func(call goja.FunctionCall) goja.Value {
			return invoke(behaviourOf(r.builtins.call).call, call.Arguments[0], call.Arguments[1:]...)
		})
	}
	state.installed |= missing
}

// Drive runs a generator that yields wherever an async function would await,
// and returns the promise that the async function would.
func (r *Realm) Drive(generator *goja.Object) *goja.Object {
	r.install(AsyncGenerators)
	return invoke(callable(r.support.functions.Get("drive")), goja.Undefined(), generator).(*goja.Object)
}

// OnNewFunction has compile make the functions of `new Function` and its async and
// generator kin, so that they get the same repairs as a file. compile receives a function expression and
// returns its value.
func (r *Realm) OnNewFunction(compile func(expression string) goja.Value) {
	samples := r.runProgram(functionSamples()).(*goja.Object)
	for i, keyword := range [...]string{"function", "async function", "function*"} {
		r.compileWith(member(samples.GetIdx(int64(i)).(*goja.Object), "constructor"), keyword, compile)
	}
}

var functionSamples = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("node:internal/function_kinds", "[function () {}, async function () {}, function* () {}]", true)
})

func (r *Realm) compileWith(class *goja.Object, keyword string, compile func(expression string) goja.Value) {
	r.wrapConstructor(class, func(args []goja.Value, newTarget *goja.Object, original construct) *goja.Object {
		if newTarget != nil && newTarget != class {
			return original(args, newTarget)
		}
		parts := make([]string, max(len(args), 1))
		for i, arg := range args {
			parts[i] = toString(r.vm, arg).String()
		}
		last := len(parts) - 1
		return compile("(" + keyword + " anonymous(" + strings.Join(parts[:last], ",") + "\n) {\n" + parts[last] + "\n})").ToObject(r.vm)
	})
	r.constructOnCall(class)
}
