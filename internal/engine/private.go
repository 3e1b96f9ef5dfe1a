package engine

import (
	"maps"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// This file is how the repairs get past goja's public API. Each mirror below is
// compared with goja's own type before the first use, so a goja that has changed
// fails at start-up and in every test, and never corrupts memory.

//nolint:unused // A mirror needs every field, to have the same layout.
type (
	machine struct {
		r                             *goja.Runtime
		prg                           *program
		pc                            int
		stack                         []goja.Value
		sp, sb, args                  int
		stash                         *scope
		privEnv                       unsafe.Pointer
		callStack                     []callFrame
		iterStack                     []iteration
		refStack, tryStack            unreadSlice
		newTarget, result             goja.Value
		maxCallStackSize, stashAllocs int
		interrupted                   uint32
		interruptVal                  any
		interruptLock                 sync.Mutex
		curAsyncRunner, profTracker   unsafe.Pointer
	}
	callFrame struct {
		prg               *program
		stash             *scope
		privEnv           unsafe.Pointer
		newTarget, result goja.Value
		pc, sb, args      int
	}
	iteration struct {
		val            goja.Value
		f, iter, aiter unsafe.Pointer
	}
	scope struct {
		values, extraArgs []goja.Value
		names             map[unistring.String]uint32
		obj               *goja.Object
		outer             *scope
		funcType          uint8
	}
	program struct {
		code     []instruction
		funcName unistring.String
		src      *file.File
		srcMap   unreadSlice
	}
	// An interface is called by the position of its method, so goja runs our
	// instructions as its own, and we can run goja's.
	instruction interface{ exec(*machine) }
	stackFrame  struct {
		prg      *program
		funcName unistring.String
		pc       int
	}

	objectHandle struct {
		self        words
		runtime     *goja.Runtime
		weakMapRefs unsafe.Pointer
	}
	ordinaryObject struct {
		class                           string
		val, prototype                  *goja.Object
		extensible                      bool
		values                          map[unistring.String]goja.Value
		propNames                       []unistring.String
		lastSortedPropLen, idxPropCount int
		symValues                       *symbolTable
		privateElements                 unsafe.Pointer
	}
	symbolTable struct {
		hash, hashTable     unsafe.Pointer
		iterFirst, iterLast *symbolEntry
		size                int
	}
	symbolEntry struct {
		key, value                goja.Value
		iterPrev, iterNext, hNext *symbolEntry
	}
	guardedObject struct {
		ordinaryObject
		guardedProps map[unistring.String]struct{}
	}
	regExpPattern struct {
		src                                                    string
		global, ignoreCase, multiline, dotAll, sticky, unicode bool
		regexp2Wrapper                                         *regExpMatcher
	}
	regExpMatcher struct {
		rx    *regexp2.Regexp
		cache unsafe.Pointer
	}
	template struct {
		propNames    []unistring.String
		props        map[unistring.String]func(*goja.Runtime) goja.Value
		symProps     unsafe.Pointer
		symPropNames unreadSlice
		protoFactory unsafe.Pointer
	}
	descriptor struct {
		value                                        goja.Value
		writable, configurable, enumerable, accessor bool
		getterFunc, setterFunc                       *goja.Object
	}
	arrayObject struct {
		ordinaryObject
		values                   []goja.Value
		length                   uint32
		objCount, propValueCount int
		lengthProp               descriptor
	}
	errorObject struct {
		ordinaryObject
		stack          []goja.StackFrame
		stackPropAdded bool
	}
	functionObject struct {
		ordinaryObject
		lenProp descriptor
	}
	scriptFunction struct {
		functionObject
		stash   *scope
		privEnv unsafe.Pointer
		prg     *program
		src     string
		strict  bool
	}
	arrowFunction struct {
		scriptFunction
		funcObj   *goja.Object
		newTarget goja.Value
	}
)

// words is the two halves of an interface value.
type words struct{ kind, data unsafe.Pointer }

// kinds holds the first word of each of goja's sorts of value and object.
var kinds struct {
	integer, float, boolean, ascii, undefined, null, descriptor unsafe.Pointer

	plain, array, failure, function, arrow, method, asyncMethod unsafe.Pointer
	native, builtinClass, guarded                               unsafe.Pointer

	// plainClass is goja's own copy of the class of plain objects. See Pocket.
	plainClass string
}

// places holds the offsets of fields in types that have no mirror, and of methods
// in the method table of an object.
var places struct {
	machine, jobs, globalScope        uintptr
	nativeBehaviour, builtinBehaviour uintptr
	getStr, setOwnStr, vmCall         uintptr
}

var checkEngine = sync.OnceFunc(func() {
	vm := goja.New()
	samples, err := vm.RunString("[{}, [], TypeError(), function () {}, () => {}, { m() {} }.m, { async m() {} }.m, isNaN, Object, RegExp.prototype]")
	throwIf(err)
	var types [10]reflect.Type
	for i, kind := range [...]*unsafe.Pointer{
		&kinds.plain, &kinds.array, &kinds.failure, &kinds.function, &kinds.arrow,
		&kinds.method, &kinds.asyncMethod, &kinds.native, &kinds.builtinClass, &kinds.guarded,
	} {
		sample := samples.(*goja.Object).GetIdx(int64(i)).(*goja.Object)
		*kind, types[i] = implementationOf(sample).kind, reflectObject(sample).Type()
	}
	checkMirror(reflect.TypeFor[objectHandle](), reflect.TypeFor[goja.Object]())
	checkMirror(reflect.TypeFor[stackFrame](), reflect.TypeFor[goja.StackFrame]())
	checkMirror(reflect.TypeFor[ordinaryObject](), types[0])
	checkMirror(reflect.TypeFor[arrayObject](), types[1])
	checkMirror(reflect.TypeFor[errorObject](), types[2])
	checkMirror(reflect.TypeFor[struct{ scriptFunction }](), types[3])
	checkMirror(reflect.TypeFor[arrowFunction](), types[4])
	checkMirror(reflect.TypeFor[guardedObject](), types[9])
	checkMirror(reflect.TypeFor[ordinaryObject](), types[8].Field(0).Type.Field(0).Type)
	kinds.plainClass = vm.NewObject().ClassName()

	runtime := reflect.TypeFor[goja.Runtime]()
	places.machine = offsetOf[*machine](runtime, "vm")
	places.jobs = offsetOf[[]func()](runtime, "jobQueue")
	places.globalScope = offsetOf[scope](runtime, "global", "stash")
	places.nativeBehaviour, places.builtinBehaviour = offsetOfBehaviour(types[7]), offsetOfBehaviour(types[8])
	places.getStr = offsetOfMethod("getStr", "func(unistring.String, goja.Value) goja.Value")
	places.setOwnStr = offsetOfMethod("setOwnStr", "func(unistring.String, goja.Value, bool) bool")
	places.vmCall = offsetOfMethod("vmCall", "func(*goja.vm, int)")

	kinds.integer, kinds.float = kindOfSample[int64](vm.ToValue(1)), kindOfSample[float64](vm.ToValue(0.5))
	kinds.boolean, kinds.ascii = kindOfSample[bool](vm.ToValue(true)), kindOfSample[string](vm.ToValue("a"))
	kinds.undefined, kinds.null = kindOf(goja.Undefined()), kindOf(goja.Null())
	kinds.descriptor = kindOfSample[*descriptor](ordinaryPart(samples.(*goja.Object)).values["length"])
})

func kindOfSample[T any](sample goja.Value) unsafe.Pointer {
	checkMirror(reflect.TypeFor[T](), reflect.TypeOf(sample))
	return kindOf(sample)
}

func offsetOfBehaviour(function reflect.Type) uintptr {
	offset := offsetOf[native](function, "f")
	if offsetOf[construct](function, "construct") != offset+unsafe.Offsetof(behaviour{}.construct) {
		panic("engine: goja's native functions have changed")
	}
	return offset
}

func offsetOfMethod(name, signature string) uintptr {
	type methodTable struct {
		_, _  unsafe.Pointer // The interface's type and the value's.
		_     uint32         // A hash.
		first unsafe.Pointer
	}
	method, found := reflect.TypeFor[goja.Object]().Field(0).Type.MethodByName(name)
	if !found || method.Type.String() != signature {
		panic("engine: goja's objects no longer have the method " + name)
	}
	return unsafe.Offsetof(methodTable{}.first) + uintptr(method.Index)*unsafe.Sizeof(uintptr(0))
}

// fieldIn finds a field by name, for code that is not hot.
func fieldIn[T any](owner reflect.Value, path ...string) *T {
	return (*T)(unsafe.Add(owner.Addr().UnsafePointer(), offsetOf[T](owner.Type(), path...)))
}

func reflectObject(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().Field(0).Elem().Elem()
}

// Values.

func wordsOf(value goja.Value) words { return *(*words)(unsafe.Pointer(&value)) }

func kindOf(value goja.Value) unsafe.Pointer { return wordsOf(value).kind }

func valueOfKind[T any](kind unsafe.Pointer, payload T) goja.Value {
	boxed := any(payload)
	(*words)(unsafe.Pointer(&boxed)).kind = kind
	return *(*goja.Value)(unsafe.Pointer(&boxed))
}

func payloadOf[T any](value goja.Value, kind unsafe.Pointer) (payload T, ok bool) {
	if w := wordsOf(value); w.kind == kind {
		return *(*T)(w.data), true
	}
	return payload, false
}

// descriptorOf returns nil if an entry of a property table is plain data.
func descriptorOf(entry goja.Value) *descriptor {
	if w := wordsOf(entry); w.kind == kinds.descriptor {
		return (*descriptor)(w.data)
	}
	return nil
}

func (d *descriptor) entry() goja.Value { return valueOfKind(kinds.descriptor, d) }

// Objects.

func implementationOf(object *goja.Object) words { return (*objectHandle)(unsafe.Pointer(object)).self }

func objectOfKind[T any](value goja.Value, kind unsafe.Pointer) *T {
	if object, ok := value.(*goja.Object); ok && implementationOf(object).kind == kind {
		return (*T)(implementationOf(object).data)
	}
	return nil
}

// ordinaryPart is only for the objects that goja makes itself, and not for proxies.
func ordinaryPart(object *goja.Object) *ordinaryObject {
	return (*ordinaryObject)(implementationOf(object).data)
}

// methodOf returns a private method of an object, as a function of its receiver.
func methodOf[F any](self words, place uintptr) F {
	method := unsafe.Add(self.kind, place)
	return *(*F)(unsafe.Pointer(&method))
}

// getProperty is [[Get]] for a name. It gives nil if there is no such property.
func getProperty(object *goja.Object, name unistring.String, receiver goja.Value) goja.Value {
	self := implementationOf(object)
	return methodOf[func(unsafe.Pointer, unistring.String, goja.Value) goja.Value](self, places.getStr)(self.data, name, receiver)
}

// setProperty is [[Set]] for a name. Unlike goja's Set, it lets an exception pass.
func setProperty(object *goja.Object, name unistring.String, value goja.Value, strict bool) {
	self := implementationOf(object)
	methodOf[func(unsafe.Pointer, unistring.String, goja.Value, bool) bool](self, places.setOwnStr)(self.data, name, value, strict)
}

// A behaviour is what a call of a native function does, and what `new` does.
type behaviour struct {
	call      native
	construct construct
}

func behaviourOf(function *goja.Object) *behaviour {
	switch self := implementationOf(function); self.kind {
	case kinds.native:
		return (*behaviour)(unsafe.Add(self.data, places.nativeBehaviour))
	case kinds.builtinClass:
		return (*behaviour)(unsafe.Add(self.data, places.builtinBehaviour))
	}
	panic("engine: not a native function")
}

// A propertyTable is the named properties of an object, and their order. An entry
// is either plain data or a descriptor.
type propertyTable struct {
	entries map[unistring.String]goja.Value
	names   *[]unistring.String
}

func (o *ordinaryObject) table() propertyTable { return propertyTable{o.values, &o.propNames} }

// setTable is for an object that has no named properties.
func (o *ordinaryObject) setTable(names []unistring.String, entries map[unistring.String]goja.Value) {
	o.propNames, o.values = names, entries
}

func (o *ordinaryObject) addName(name unistring.String) {
	if names := o.propNames; cap(names) > len(names) && names[:cap(names)][cap(names)-1] == sharedMark {
		o.propNames = names[:len(names):len(names)]
	}
	o.propNames = append(o.propNames, name)
}

// canGrowFrom reports whether the object is extensible, and inherits from prototype or nothing.
func (o *ordinaryObject) canGrowFrom(prototype *goja.Object) bool {
	return o.extensible && (o.prototype == prototype || o.prototype == nil)
}

func (o *ordinaryObject) hasSymbols() bool { return o.symValues != nil }

// symbolEntry misses a symbol of a built-in until that has been read once.
func (o *ordinaryObject) symbolEntry(key *goja.Symbol) goja.Value {
	if o.symValues != nil {
		for entry := o.symValues.iterFirst; entry != nil; entry = entry.iterNext {
			if entry.key == key {
				return entry.value
			}
		}
	}
	return nil
}

// dataOf returns the value of an entry, or nil if it is an accessor.
func dataOf(entry goja.Value) goja.Value {
	if d := descriptorOf(entry); d != nil {
		return d.value
	}
	return entry
}

// getterIn returns the getter of an entry, or nil.
func getterIn(entry goja.Value) *goja.Object {
	if d := descriptorOf(entry); d != nil {
		return d.getterFunc
	}
	return nil
}

// hasIndexes reports whether any property is named by an array index.
func (o *ordinaryObject) hasIndexes() bool {
	if o.lastSortedPropLen < len(o.propNames) {
		o.val.Keys() // goja counts them when it sorts the names.
	}
	return o.idxPropCount > 0
}

func isEnumerable(entry goja.Value) bool {
	d := descriptorOf(entry)
	return d == nil || d.enumerable
}

// interceptReads makes reads of a hidden property of a built-in call get. It
// remains a data property, and redefining it removes get.
func interceptReads(object *goja.Object, name string, get *goja.Object) {
	defineHidden(object, name, object.Get(name)) // goja makes built-in properties on first use.
	descriptorOf(ordinaryPart(object).values[unistring.String(name)]).getterFunc = get
}

// sharedMark, just beyond the end of a list of names, tells goja to copy the list before changing it.
const sharedMark = " "

// sharedNames returns a list that many objects can have for their names.
func sharedNames(names ...unistring.String) []unistring.String {
	return append(append(make([]unistring.String, 0, len(names)+1), names...), sharedMark)[:len(names)]
}

// allocate makes an object and its implementation, which must start with an
// ordinaryObject, as one block of memory.
func allocate[T any](r *Realm, kind unsafe.Pointer, class string, prototype *goja.Object, names []unistring.String) (*goja.Object, *T) {
	block := new(struct {
		handle objectHandle
		self   T
	})
	object, o := (*goja.Object)(unsafe.Pointer(block)), (*ordinaryObject)(unsafe.Pointer(&block.self))
	block.handle.self, block.handle.runtime = words{kind, unsafe.Pointer(o)}, r.vm
	o.class, o.val, o.prototype, o.extensible = class, object, prototype, true
	o.values, o.propNames = make(map[unistring.String]goja.Value, len(names)), names
	return object, &block.self
}

// newArray makes an array that takes over elements, which has no holes.
func (r *Realm) newArray(elements []goja.Value) *goja.Object {
	object, a := allocate[arrayObject](r, kinds.array, "Array", r.builtins.arrayPrototype, r.builtins.arrayNames)
	a.lengthProp.writable = true
	a.ordinaryObject.values["length"] = a.lengthProp.entry()
	a.setElements(elements)
	return object
}

// newArrayWithHoles is newArray for elements of which some may be nil.
func (r *Realm) newArrayWithHoles(elements []goja.Value) *goja.Object {
	object := r.newArray(elements)
	for _, element := range elements {
		if element == nil {
			arrayOf(object).objCount--
		}
	}
	return object
}

// inheritsOnlyFrom reports whether an array has that prototype, and nothing but elements of its own.
func (a *arrayObject) inheritsOnlyFrom(prototype *goja.Object) bool {
	return a.prototype == prototype && len(a.propNames) == 1 && !a.hasSymbols()
}

func (a *arrayObject) size() int { return int(a.length) }

// element returns the place of an element that is plain data, or nil.
func (a *arrayObject) element(index int64) *goja.Value {
	if uint64(index) < uint64(len(a.values)) && a.values[index] != nil && a.propValueCount == 0 {
		return &a.values[index]
	}
	return nil
}

// denseElements returns the storage of an array that has no holes and no
// element with special attributes. a may be nil.
func (a *arrayObject) denseElements() (elements []goja.Value, dense bool) {
	if a == nil {
		return nil, false
	}
	return a.values, a.propValueCount == 0 && a.size() == len(a.values) && a.objCount == len(a.values)
}

func (a *arrayObject) canResize() bool { return a.extensible && a.lengthProp.writable }

// setElements replaces the storage of a dense array.
func (a *arrayObject) setElements(elements []goja.Value) {
	a.values, a.length, a.objCount = elements, uint32(len(elements)), len(elements)
}

// A functionTemplate is the operands of an instruction that makes a function.
type functionTemplate struct {
	prg    *program
	name   unistring.String
	source string
	length int
	strict bool
}

// closureMaker returns a function that does what a newFunc or newArrowFunc does.
func (o operation) closureMaker() func(*machine) goja.Value {
	kind, path, isArrow := kinds.function, []string(nil), o.name == "newArrowFunc"
	if isArrow {
		kind, path = kinds.arrow, []string{"newFunc"}
	}
	template := operandOf[functionTemplate](o, path...)
	names, name := sharedNames("length", "name"), nameValue(template.name)

	type closure struct {
		arrowFunction
		name descriptor
	}
	return func(m *machine) goja.Value {
		r := m.realm()
		object, f := allocate[closure](r, kind, "Function", r.builtins.functionPrototype, names)
		f.lenProp.value, f.lenProp.configurable = integerValue(int64(template.length)), true
		f.name.value, f.name.configurable = name, true
		f.values["length"], f.values["name"] = f.lenProp.entry(), f.name.entry()
		f.stash, f.privEnv, f.prg, f.src, f.strict = m.stash, m.privEnv, template.prg, template.source, template.strict
		if isArrow {
			f.newTarget = m.newTarget
		}
		if isArrow && m.sb > 0 {
			f.funcObj, _ = m.stack[m.sb-1].(*goja.Object)
			if outer := objectOfKind[arrowFunction](m.stack[m.sb-1], kinds.arrow); outer != nil {
				f.funcObj = outer.funcObj
			}
		}
		return object
	}
}

// codeOfFunction returns the code of a function or class constructor, or nil.
func codeOfFunction(function *goja.Object) *program {
	if offset, found := findField[*program](reflectObject(function).Type(), "prg"); found {
		return *(**program)(unsafe.Add(implementationOf(function).data, offset))
	}
	return nil
}

// templateOf returns where a built-in keeps the functions that make its properties on first use.
func templateOf(object *goja.Object) **template {
	return fieldIn[*template](reflectObject(object), "tmpl")
}

func (t *template) clone() (*template, map[unistring.String]func(*goja.Runtime) goja.Value) {
	copied := *t
	copied.props = maps.Clone(t.props)
	return &copied, copied.props
}

// resultOf returns where a settled promise keeps its value.
func resultOf(promise *goja.Object) *goja.Value {
	return fieldIn[goja.Value](reflectObject(promise), "result")
}

// regExpInternals returns where a regular expression keeps its source text and
// its compiled matcher, which its clones share.
func regExpInternals(regExp *goja.Object) (*goja.String, **regexp2.Regexp) {
	self := reflectObject(regExp)
	return fieldIn[goja.String](self, "source"), &(*fieldIn[*regExpPattern](self, "pattern")).regexp2Wrapper.rx
}

// detachInput stops a clone from keeping its last input where its model holds on to it.
func detachInput(clone *goja.Object) {
	place := fieldIn[*regExpPattern](reflectObject(clone), "pattern")
	own := **place
	own.regexp2Wrapper, *place = &regExpMatcher{rx: own.regexp2Wrapper.rx}, &own
}

// Errors and stack frames.

// errorFrames returns where an error keeps its stack, or nil for other objects.
func errorFrames(object *goja.Object) *[]goja.StackFrame {
	if failure := objectOfKind[errorObject](object, kinds.failure); failure != nil {
		return &failure.stack
	}
	return nil
}

// withholdStack stops goja from formatting the stack of a new error.
func withholdStack(failure *goja.Object) {
	objectOfKind[errorObject](failure, kinds.failure).stackPropAdded = true
}

// placeOf returns the code that a frame runs, which is nil for a native function,
// and where the frame keeps the index of its instruction.
func placeOf(frame *goja.StackFrame) (*program, *int) {
	f := (*stackFrame)(unsafe.Pointer(frame))
	return f.prg, &f.pc
}

// suspendedFrame returns the frame of the async function that a promise job has
// resumed, and that has since reached another await.
func (r *Realm) suspendedFrame() (frame goja.StackFrame, found bool) {
	if runner := r.reflectMachine().FieldByName("curAsyncRunner"); !runner.IsNil() {
		saved, f := fieldIn[callFrame](runner.Elem(), "gen", "ctx", "context"), (*stackFrame)(unsafe.Pointer(&frame))
		f.prg, f.pc, found = saved.prg, saved.pc, saved.prg != nil
	}
	return frame, found
}

// installProfileTracker gives a runtime a tracker that goja's process-wide profiler
// knows nothing of, and returns its parts.
func (r *Realm) installProfileTracker() (state *int32, count *int, frames []goja.StackFrame) {
	tracker := reflect.New(r.reflectMachine().FieldByName("profTracker").Type().Elem()).Elem()
	machineOf(r.vm).profTracker = tracker.Addr().UnsafePointer()
	return fieldIn[int32](tracker, "req"), fieldIn[int](tracker, "numFrames"), fieldIn[[64]goja.StackFrame](tracker, "frames")[:]
}

// Programs.

func programOf(compiled *goja.Program) *program { return (*program)(unsafe.Pointer(compiled)) }

func (p *program) instructions() []instruction { return p.code }

// withInstructions returns a copy of p that has the same name and positions.
func (p *program) withInstructions(code []instruction) *program {
	return &program{code, p.funcName, p.src, p.srcMap}
}

// fields returns the addressable struct that holds an instruction's operands.
func (o operation) fields() reflect.Value {
	holder := reflect.TypeOf(o.instruction)
	if holder.Kind() == reflect.Pointer {
		holder = holder.Elem()
	}
	return reflect.NewAt(holder, (*words)(unsafe.Pointer(&o.instruction)).data).Elem()
}

// operandOf returns an operand by name, or all of them if no name is given.
func operandOf[T any](o operation, path ...string) *T { return fieldIn[T](o.fields(), path...) }

// The machine.

func machineOf(vm *goja.Runtime) *machine {
	return *(**machine)(unsafe.Add(unsafe.Pointer(vm), places.machine))
}

func (r *Realm) reflectMachine() reflect.Value {
	return reflect.ValueOf(r.vm).Elem().FieldByName("vm").Elem()
}

// enqueue adds a promise job.
func (r *Realm) enqueue(job func()) {
	jobs := (*[]func())(unsafe.Add(unsafe.Pointer(r.vm), places.jobs))
	*jobs = append(*jobs, job)
}

func (m *machine) globalScope() *scope {
	return (*scope)(unsafe.Add(unsafe.Pointer(m.r), places.globalScope))
}

// Instructions are shared by runtimes, so they find the realm through the machine.
// It is kept as an argument of the global scope, which has no others.
func (m *machine) setRealm(r *Realm) {
	m.globalScope().extraArgs = []goja.Value{valueOfKind(kinds.null, r)}
}

func (m *machine) realm() *Realm { return (*Realm)(wordsOf(m.globalScope().extraArgs[0]).data) }

func (m *machine) isLexicalGlobal(name unistring.String) bool {
	_, found := m.globalScope().names[name]
	return found
}

// goTo sets the index of the instruction that is running, or that runs next.
func (m *machine) goTo(pc int) { m.pc = pc }

func (m *machine) switchProgram(p *program) { m.prg = p }

// operands returns the stack, with the topmost value last.
func (m *machine) operands() []goja.Value { return m.stack[:m.sp] }

func (m *machine) peek(depth int) *goja.Value { return &m.stack[m.sp-1-depth] }

func (m *machine) drop(count int) { m.sp -= count }

func (m *machine) push(value goja.Value) {
	if m.sp < len(m.stack) {
		m.stack[m.sp] = value
	} else {
		m.stack = append(m.stack, value)
	}
	m.sp++
}

func (m *machine) argumentCount() int { return m.args }

// frameSlot returns the place of this, for 0, or of what follows it on the stack.
func (m *machine) frameSlot(index int) *goja.Value { return &m.stack[m.sb+index] }

func (m *machine) scopeSlot(level, index int) *goja.Value {
	s := m.stash
	for range level {
		s = s.outer
	}
	return &s.values[index]
}

// savedArguments returns the parameters of a function that keeps them in its scope,
// and the arguments that follow those.
func (m *machine) savedArguments(parameters int) (declared, extra []goja.Value) {
	return m.stash.values[:min(parameters, m.args)], m.stash.extraArgs
}

// withSavedArguments runs f in a scope that has the given arguments.
func (m *machine) withSavedArguments(declared, extra []goja.Value, f func()) {
	current := m.stash
	m.stash = &scope{values: declared, extraArgs: extra}
	f()
	m.stash = current
}

// A cursor travels in two fields that goja sets only for its own iterators, and
// ignores when it closes one.
func (m *machine) beginIteration(c cursor) {
	w := *(*words)(unsafe.Pointer(&c))
	m.iterStack = append(m.iterStack, iteration{f: w.kind, aiter: w.data})
}

// cursor returns that of the innermost loop or pattern, or nil if it is goja's.
func (m *machine) cursor() cursor {
	if top := &m.iterStack[len(m.iterStack)-1]; top.aiter != nil {
		return *(*cursor)(unsafe.Pointer(&words{top.f, top.aiter}))
	}
	return nil
}

func (m *machine) loopValue() goja.Value { return m.iterStack[len(m.iterStack)-1].val }

func (m *machine) setLoopValue(value goja.Value) { m.iterStack[len(m.iterStack)-1].val = value }

func (m *machine) endIteration() {
	last := len(m.iterStack) - 1
	m.iterStack[last], m.iterStack = iteration{}, m.iterStack[:last]
}

// call starts a call of the function that is under count arguments on the stack.
func (m *machine) call(function *goja.Object, count int) {
	self := implementationOf(function)
	methodOf[func(unsafe.Pointer, *machine, int)](self, places.vmCall)(self.data, m, count)
}

// callerNewTarget returns new.target for the caller of the running native function.
// goja sets it only when it enters a function from Go, as `new` does, and then the
// function returns to no instruction.
func (m *machine) callerNewTarget() goja.Value {
	if frames := m.callStack; len(frames) > 1 && frames[len(frames)-2].pc < 0 {
		return frames[len(frames)-1].newTarget
	}
	return nil
}
