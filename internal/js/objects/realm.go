// Package objects implements JavaScript's ordinary objects, arrays and native functions in
// place of goja's, each of which has a Go map. Here objects with the same keys share a
// [Shape] and hold only their values, so they are small, and an inline cache can find a
// property with one comparison. An object that goja has made is adopted when that would help.
//
// Everything in the package belongs to the goroutine that runs its runtime. An exception is
// a panic, as it is in goja.
package objects

import (
	"fmt"
	"runtime"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Short names for what every file mentions.
type (
	// Value is any JavaScript value.
	Value = goja.Value
	// Call holds the receiver and arguments of a native function.
	Call = goja.FunctionCall
)

// A Realm is the objects of one runtime.
type Realm struct {
	*agent
	VM      *goja.Runtime
	Machine *gojaabi.Machine

	// IsSandboxed says that scripts see a sandbox in front of Global. See SetSandbox.
	IsSandboxed bool

	// These are what the realm started with, whatever scripts do to the globals.
	Global, ObjectPrototype, StringPrototype *Object
	FunctionPrototype                        *Object
	ArrayPrototype                           *Array
	errorClasses                             [errorClassCount]*goja.Object
	originals                                map[unistring.String]Value // The built-in globals that have been made.

	shapes  shapeTree
	lookups lookupTable

	arrayIteration      arrayIteration
	hasInstanceMethod   ReadCache
	ordinaryHasInstance Value
	numberPrototype     *goja.Object // Found on first use.

	accesses uint16
}

// An agent is what the realms on one machine share. The first outlives the others.
type agent struct {
	first *Realm

	// versions counts the changes to prototypes, for each group of keys. See lookup.
	versions [keyGroups]uint32

	abandoned *abandonedTables // Made on first use.

	memoryLimit float64
	admit       func(bytes int64)
	building    []*Array
}

// An Owner is what a runtime's machine belongs to.
type Owner interface{ Objects() *Realm }

// Objects makes a Realm, and whatever embeds one, an Owner.
func (r *Realm) Objects() *Realm { return r }

// RealmOf returns the realm of an object's runtime.
func RealmOf(object *goja.Object) *Realm {
	vm := gojaabi.RuntimeOf(object)
	if m := gojaabi.MachineOf(vm); m.Runtime() == vm {
		return m.Owner.(Owner).Objects()
	}
	return gojaabi.ImplementationOf(vm.GlobalObject()).(interface{ Realm() *Realm }).Realm()
}

// IsFirst reports whether the realm has no parent.
func (r *Realm) IsFirst() bool { return r == r.first }

// mayRemember reports whether r's caches can refer to an object, and keep no realm alive for longer by that.
func (r *Realm) mayRemember(object *goja.Object) bool {
	vm := gojaabi.RuntimeOf(object)
	return vm == r.VM || vm == r.first.VM
}

// Init is for a runtime that has run nothing yet. owner must embed r. With a parent, the two
// share a machine and may use each other's objects.
func (r *Realm) Init(vm *goja.Runtime, owner Owner, parent *Realm) {
	r.VM = vm
	if parent == nil {
		r.agent, r.Machine = &agent{first: r}, gojaabi.Install(vm)
		r.Machine.Owner = owner
	} else {
		r.agent, r.Machine = parent.agent, gojaabi.ShareMachine(vm, parent.VM)
	}
	r.shapes.init(r)
	r.originals = map[unistring.String]Value{}

	r.Global = r.Adopt(vm.GlobalObject())
	r.ObjectPrototype = r.Adopt(r.Prototype("Object"))
	r.FunctionPrototype = r.Adopt(r.Prototype("Function"))
	r.ArrayPrototype = r.AdoptArray(r.Prototype("Array"))
	r.StringPrototype = r.adoptParts(r.Prototype("String"))
	r.arrayIteration.init(r)
	r.initInstanceOf()
	for class := range errorClassCount {
		r.errorClasses[class] = r.GlobalObject(class.String())
	}
}

// OriginalGlobal returns what a built-in global was at first, or nil if there is no such data.
func (r *Realm) OriginalGlobal(name string) Value {
	key := StringKey(name)
	r.Global.Own(key)
	return r.originals[key.name]
}

// Counterpart takes the prototype of a global class of another realm, and returns r's. It gives nil for any other object.
func (r *Realm) Counterpart(prototype *goja.Object) *goja.Object {
	for name, original := range RealmOf(prototype).originals {
		if class, ok := original.(*goja.Object); ok && gojaabi.Identical(gojaabi.DataOf(prototypeKey.Own(class)), prototype) {
			return r.Prototype(name.String())
		}
	}
	return nil
}

// GlobalObject is OriginalGlobal for one that is known to hold an object.
func (r *Realm) GlobalObject(name string) *goja.Object { return r.OriginalGlobal(name).(*goja.Object) }

// Prototype returns that of a global class.
func (r *Realm) Prototype(class string) *goja.Object {
	return Member(r.GlobalObject(class), "prototype")
}

// Member reads a property that is known to hold an object.
func Member(object *goja.Object, name string) *goja.Object { return object.Get(name).(*goja.Object) }

// Property reads a property, giving undefined where goja gives nil.
func Property(object *goja.Object, name string) Value { return gojaabi.OrUndefined(object.Get(name)) }

// IsObject reports whether value is an object.
func IsObject(value Value) bool {
	_, ok := value.(*goja.Object)
	return ok
}

// An ErrorClass is one of the language's classes of error.
type ErrorClass uint8

// The classes.
const (
	Error ErrorClass = iota
	TypeError
	RangeError
	SyntaxError
	ReferenceError
	EvalError
	URIError
	AggregateError
	errorClassCount
)

func (c ErrorClass) String() string {
	return [...]string{"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "EvalError", "URIError", "AggregateError"}[c]
}

// ErrorClasses returns the constructors, by ErrorClass.
func (r *Realm) ErrorClasses() []*goja.Object { return r.errorClasses[:] }

// NewError makes an error, even if a script has replaced the global of its class.
func (r *Realm) NewError(class ErrorClass, format string, args ...any) *goja.Object {
	return ConstructorOf(r.errorClasses[class])([]Value{r.VM.ToValue(fmt.Sprintf(format, args...))}, nil)
}

// StackOverflow makes the error for runaway recursion.
func (r *Realm) StackOverflow() *goja.Object {
	return r.NewError(RangeError, "Maximum call stack size exceeded")
}

// NoteAccess finds recursion that passes through no script's function, such as that of an
// object whose toString is String.prototype.trim. Go cannot recover once its own stack
// overflows, but every such cycle reads a property, and measuring now and then costs little.
func (r *Realm) NoteAccess() {
	r.accesses++
	if r.accesses == 0 {
		r.checkGoStack()
	}
}

func (r *Realm) checkGoStack() {
	const maxGoFrames = 400_000

	var caller [1]uintptr
	if runtime.Callers(maxGoFrames, caller[:]) > 0 {
		panic(r.StackOverflow())
	}
}

// MaxStringLength is V8's limit, in UTF-16 code units.
const MaxStringLength = 1<<29 - 24

// CheckStringLength throws if no string can be so long.
func (r *Realm) CheckStringLength(length float64) {
	if length > MaxStringLength {
		panic(r.NewError(RangeError, "Invalid string length"))
	}
	if length > r.memoryLimit {
		r.Reserve(length)
	}
}

// Concat joins two strings.
func (r *Realm) Concat(left, right Value) Value {
	joined := gojaabi.Concat(left, right)
	if length, _ := gojaabi.LengthOf(joined); length >= largeAllocation {
		r.CheckStringLength(float64(length))
	}
	return joined
}

// ToString converts a value as a template literal does.
func (r *Realm) ToString(value Value) Value {
	if gojaabi.IsString(value) {
		return value
	}
	if integer, ok := gojaabi.AsInteger(value); ok {
		return gojaabi.Decimal(integer)
	}
	if text := value.ToString(); gojaabi.IsString(text) {
		return text
	} else if _, isSymbol := text.(*goja.Symbol); isSymbol {
		panic(r.NewError(TypeError, "Cannot convert a Symbol value to a string"))
	} else {
		return gojaabi.ASCII(text.String())
	}
}
