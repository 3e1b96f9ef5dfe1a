// Package interpreter runs goja's bytecode. It implements what goja does slowly or wrongly:
// functions, classes, generators and calls, and the instructions that make and use objects.
// Every other instruction is goja's own. Once a function is hot, an optimiser may take over.
//
// A [Template] is a compiled function that runtimes share. Everything else belongs to the
// goroutine that runs its runtime.
package interpreter

import (
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/internal/js/regexp"
)

// Short names for what every file mentions.
type (
	// Value is any JavaScript value.
	Value = goja.Value
	// Machine is the stacks and registers of a runtime.
	Machine = gojaabi.Machine
)

// MaxDepth is close to the number of calls that V8 nests with small frames.
const MaxDepth = 10_000

// An Optimizer compiles hot code. It may return nil, which leaves the code to the interpreter.
type Optimizer struct {
	Compile func(*Code) Optimized
	// Always makes all code hot from its first run.
	Always bool
}

// Optimized is code that an optimiser has compiled. Its frames are as the interpreter's would be
// wherever it can start: at the top of the function, of a loop, of a catch or finally block,
// and after an instruction that it leaves to [Realm.Step] because that may halt.
type Optimized interface {
	// Body returns the way in at the top, and how many slots the frame must have for that.
	Body() (body Body, frameSize int)
	// Resume runs the current frame from the machine's position, or gives nil if it cannot start there.
	Resume(*Machine) Value
}

// A Body runs the current frame from its top, and returns its result.
type Body interface{ Run(*Machine) Value }

// A Realm is the interpreter of one runtime.
type Realm struct {
	objects.Realm
	Promises  promise.Realm
	RegExps   regexp.Realm
	Optimizer Optimizer

	// CompileEval, if set, compiles the code of an eval in goja's place.
	CompileEval func(code string, site gojaabi.EvalSite) *Template

	onFunctionClass func(class *goja.Object, keyword string)

	// outcome is what the instruction that has just halted the machine leaves for its frame's caller.
	outcome    Value
	suspension suspension
	running    promise.Reaction // The innermost async function or generator.
	resumed    *asyncCall       // The one that the present job has resumed.

	delegations int // The yield* expressions that are waiting for their operands.

	eval            *goja.Object // Nil until the global is first read.
	asyncFunctions  *goja.Object // Their prototype, found on first use.
	generators      *generatorIntrinsics
	asyncGenerators *generatorIntrinsics
	restrictedEntry Value // That of callee in strict code's arguments, made on first use.
}

func realmOf(m *Machine) *Realm { return m.Owner.(*Realm) }

// Init is for a runtime that has run nothing yet. With a parent, which may be nil, the two share
// a machine and may use each other's objects.
func (r *Realm) Init(vm *goja.Runtime, parent *Realm) {
	vm.SetParserOptions(parser.WithDisableSourceMaps) // Or a comment in evaluated code would make goja read a file.
	vm.SetMaxCallStackSize(2 * MaxDepth)              // For code that a host runs through goja itself.

	if parent == nil {
		r.Realm.Init(vm, r, nil)
		r.Promises.Init(&r.Realm, nil)
	} else {
		r.Realm.Init(vm, r, &parent.Realm)
		r.Promises.Init(&r.Realm, &parent.Promises)
		r.RegExps.MatchLimit = parent.RegExps.MatchLimit
	}
	r.RegExps.Init(&r.Realm)
	r.Global.Amend(objects.NameKey("eval"), func(eval Value) {
		r.eval = eval.(*goja.Object)
		objects.BehaviourOf(r.eval).Call = func(call goja.FunctionCall) Value { return r.evaluate(call.Argument(0), nil) }
	})
}

// isCurrent reports whether the machine can run this realm's code as it is.
func (r *Realm) isCurrent() bool { return r.Machine.Runtime() == r.VM }

// takeTurn makes the realm current. It returns the one that was, which must resume even after an exception.
func (r *Realm) takeTurn() (previous *Realm) {
	previous = realmOf(r.Machine)
	r.resume()
	return previous
}

func (r *Realm) resume() { r.Machine.SwitchTo(r.VM, r) }

// SeparateJobs is that of [promise.Realm].
func (r *Realm) SeparateJobs() {
	m := r.Machine
	r.Promises.SeparateJobs(func() *promise.Realm { return &realmOf(m).Promises })
}

// RunJobs is that of [promise.Realm].
func (r *Realm) RunJobs() {
	defer r.takeTurn().resume()
	r.Promises.RunJobs()
}

// Run runs a script, and returns its completion value.
func (r *Realm) Run(script *Template) Value { return r.RunAs(script, nil) }

// RunAs is Run for a script whose import() needs to know it. See Referrer.
func (r *Realm) RunAs(script *Template, referrer *goja.Object) Value {
	defer r.takeTurn().resume()
	return r.runScript(script, referrer, gojaabi.Undefined, r.Machine.GlobalScope(), nil, nil)
}

// Referrer returns what RunAs was given for the script that the running function, or eval, is from. It may be nil.
func (r *Realm) Referrer() *goja.Object {
	if !r.Machine.RunsOurs() {
		return nil
	}
	return runningCode(r.Machine).script.referrer
}

func (r *Realm) runScript(script *Template, referrer *goja.Object, callee Value, scope *gojaabi.Scope, private *gojaabi.PrivateScope, newTarget Value) Value {
	m := r.Machine
	code := &Code{Template: script, realm: r, script: &scriptState{referrer: referrer}, knownScope: scope}
	code.warm()

	base := m.Reserve(2)
	m.SetAt(base, callee)
	m.SetAt(base+1, nil)
	r.checkDepth()
	m.Enter(code.program, base, scope, private, newTarget)
	m.SetArgumentCount(0)
	m.SetResult(gojaabi.Undefined)
	result := r.executeFrame(code)
	m.Leave()
	return result
}

// evaluate is eval. call is the instruction if that is a direct one, and else nil.
func (r *Realm) evaluate(source Value, call *gojaabi.Operation) Value {
	if !gojaabi.IsString(source) {
		return source
	}
	defer r.takeTurn().resume()
	m, direct := r.Machine, call != nil
	script := r.compileEval(source, direct, direct && call.Is(gojaabi.Strict))
	if !direct {
		return r.RunAs(script, r.Referrer())
	}
	return r.runScript(script, r.Referrer(), m.Callee(), m.Scope(), m.PrivateScope(), m.NewTarget())
}

func (r *Realm) compileEval(source Value, direct, strict bool) *Template {
	if r.CompileEval == nil {
		return &Template{bytecode: r.Machine.CompileEval(r.eval, source, direct, strict), isDynamic: true}
	}
	script := r.CompileEval(gojaabi.SourceText(source), r.Machine.EvalSite(direct, strict))
	script.isDynamic = true
	return script
}

func (r *Realm) checkDepth() {
	if r.Machine.Depth() > MaxDepth {
		panic(r.StackOverflow())
	}
}

// A sample is a small program that goja runs itself, to show one of its built-ins that no global leads to.
type sample func() *goja.Program

func sampleOf(source string) sample {
	return sync.OnceValue(func() *goja.Program { return goja.MustCompile("", source, true) })
}

func (r *Realm) runSample(program sample) *goja.Object {
	defer r.takeTurn().resume()
	value, err := r.VM.RunProgram(program())
	if err != nil {
		panic(err)
	}
	return value.(*goja.Object)
}

// OnFunctionClass tells visit of each constructor that compiles a function, such as
// GeneratorFunction, now or before a script can reach it.
func (r *Realm) OnFunctionClass(visit func(class *goja.Object, keyword string)) {
	r.onFunctionClass = visit
	visit(objects.Member(r.FunctionPrototype.Value(), "constructor"), "function")
	if r.asyncFunctions != nil {
		visit(objects.Member(r.asyncFunctions, "constructor"), "async function")
	}
	if r.generators != nil {
		visit(objects.Member(r.generators.functions, "constructor"), "function*")
	}
	if r.asyncGenerators != nil {
		visit(objects.Member(r.asyncGenerators.functions, "constructor"), "async function*")
	}
}

// prototypeOfFunctions returns that of the functions that are like a sample.
func (r *Realm) prototypeOfFunctions(like sample, keyword string) *goja.Object {
	prototype := r.runSample(like).Prototype()
	if r.onFunctionClass != nil {
		r.onFunctionClass(objects.Member(prototype, "constructor"), keyword)
	}
	return prototype
}
