package engine

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// This file is the package's only way past goja's public API. Every field is
// found by name and checked against its expected type, so a goja that has
// changed fails at start-up and in every test, and never corrupts memory.

// A field is the place of a T inside one of goja's structs.
type field[T any] uintptr

func (f field[T]) in(base unsafe.Pointer) *T {
	return (*T)(unsafe.Add(base, f))
}

// locate finds a field, which may be promoted from an embedded struct, and
// returns its type. unsafe.Pointer stands for a pointer to a private type.
func (f *field[T]) locate(owner reflect.Type, name string) reflect.Type {
	found, ok := owner.FieldByName(name)
	want := reflect.TypeFor[T]()
	opaque := ok && want.Kind() == reflect.UnsafePointer && found.Type.Kind() == reflect.Pointer
	if !ok || !opaque && !(found.Type.Kind() == want.Kind() && found.Type.ConvertibleTo(want)) {
		panic(fmt.Sprintf("engine: goja's %s has no field %s of type %s", owner, name, want))
	}

	for _, index := range found.Index {
		step := owner.Field(index)
		*f += field[T](step.Offset)
		owner = step.Type
	}
	return found.Type
}

// An implementation is the interface value behind a goja.Object.
type implementation struct {
	kind, data unsafe.Pointer
}

func implementationOf(object *goja.Object) implementation {
	return *(*implementation)(unsafe.Pointer(object))
}

func typeOfImplementation(object *goja.Object) reflect.Type {
	return reflect.ValueOf(object).Elem().Field(0).Elem().Type().Elem()
}

type nativeFields struct {
	kind      unsafe.Pointer
	call      field[native]
	construct field[construct]
}

type privateFields struct {
	plainKind, arrayKind, errorKind, asyncMethodKind unsafe.Pointer

	descriptorType reflect.Type
	getter         field[*goja.Object]

	extensible field[bool]
	values     field[map[unistring.String]goja.Value]
	names      field[[]unistring.String]

	elements        field[[]goja.Value]
	length          field[uint32]
	elementCount    field[int]
	descriptorCount field[int]
	lengthWritable  field[bool]

	frames       field[[]goja.StackFrame]
	stackAdded   field[bool]
	frameCode    field[*goja.Program]
	frameCounter field[int]

	natives [2]nativeFields

	jobs         field[[]func()]
	machine      field[unsafe.Pointer]
	operands     field[[]goja.Value]
	operandCount field[int]
}

var findPrivateFields = sync.OnceValue(func() *privateFields {
	if self := reflect.TypeFor[goja.Object]().Field(0); self.Name != "self" || self.Type.Kind() != reflect.Interface {
		panic("engine: goja.Object no longer starts with its implementation")
	}

	p := &privateFields{}
	vm := goja.New()
	sample := func(object *goja.Object, kind *unsafe.Pointer) reflect.Type {
		*kind = implementationOf(object).kind
		return typeOfImplementation(object)
	}

	plain := sample(vm.NewObject(), &p.plainKind)
	p.extensible.locate(plain, "extensible")
	p.values.locate(plain, "values")
	p.names.locate(plain, "propNames")

	array := sample(vm.NewArray(), &p.arrayKind)
	if array.Field(0).Type != plain {
		panic("engine: goja's arrays no longer start with a plain object")
	}
	p.elements.locate(array, "values")
	p.length.locate(array, "length")
	p.elementCount.locate(array, "objCount")
	p.descriptorCount.locate(array, "propValueCount")
	lengthProperty, _ := array.FieldByName("lengthProp")
	p.descriptorType = reflect.PointerTo(lengthProperty.Type)
	p.lengthWritable = field[bool](lengthProperty.Offset)
	p.lengthWritable.locate(lengthProperty.Type, "writable")
	p.getter.locate(lengthProperty.Type, "getterFunc")

	method, err := vm.RunString("({ async method() {} }).method")
	throwIf(err)
	sample(method.(*goja.Object), &p.asyncMethodKind)

	failure := sample(vm.NewTypeError(), &p.errorKind)
	p.frames.locate(failure, "stack")
	p.stackAdded.locate(failure, "stackPropAdded")
	p.frameCode.locate(reflect.TypeFor[goja.StackFrame](), "prg")
	p.frameCounter.locate(reflect.TypeFor[goja.StackFrame](), "pc")

	for i, name := range [...]string{"TypeError", "Object"} {
		function := sample(member(vm.GlobalObject(), name), &p.natives[i].kind)
		p.natives[i].call.locate(function, "f")
		p.natives[i].construct.locate(function, "construct")
	}

	p.jobs.locate(reflect.TypeFor[goja.Runtime](), "jobQueue")
	machine := p.machine.locate(reflect.TypeFor[goja.Runtime](), "vm").Elem()
	p.operands.locate(machine, "stack")
	p.operandCount.locate(machine, "sp")

	return p
})

// behaviour returns where a native function keeps what a call and `new` do.
func (p *privateFields) behaviour(function *goja.Object) (*native, *construct) {
	self := implementationOf(function)
	for _, fields := range p.natives {
		if fields.kind == self.kind {
			return fields.call.in(self.data), fields.construct.in(self.data)
		}
	}
	panic("engine: not a native function")
}

// A propertyTable is the string-keyed properties of an ordinary object. A value
// is either plain data or one of goja's private descriptors.
type propertyTable struct {
	values map[unistring.String]goja.Value
	names  *[]unistring.String
}

func (p *privateFields) properties(object *goja.Object) (propertyTable, bool) {
	self := implementationOf(object)
	if self.kind != p.plainKind {
		return propertyTable{}, false
	}
	return propertyTable{*p.values.in(self.data), p.names.in(self.data)}, true
}

// isData reports whether a value from a propertyTable is plain data.
func (p *privateFields) isData(value goja.Value) bool {
	return reflect.TypeOf(value) != p.descriptorType
}

// interceptReads makes reads of a hidden property of a built-in call get. It
// remains a data property, and redefining it removes get.
func (p *privateFields) interceptReads(object *goja.Object, name string, get *goja.Object) {
	defineHidden(object, name, object.Get(name)) // goja makes built-in properties on first use.

	var values field[map[unistring.String]goja.Value]
	values.locate(typeOfImplementation(object), "values")
	descriptor := (*values.in(implementationOf(object).data))[unistring.String(name)]
	if p.isData(descriptor) {
		panic("engine: goja no longer keeps a descriptor for a hidden property")
	}
	*p.getter.in(reflect.ValueOf(descriptor).UnsafePointer()) = get
}

func (p *privateFields) isAsyncMethod(object *goja.Object) bool {
	return implementationOf(object).kind == p.asyncMethodKind
}

// denseElements returns the storage of an array that has no holes and no
// element with special attributes.
func (p *privateFields) denseElements(array *goja.Object) ([]goja.Value, bool) {
	self := implementationOf(array)
	if self.kind != p.arrayKind {
		return nil, false
	}
	elements := *p.elements.in(self.data)
	dense := *p.descriptorCount.in(self.data) == 0 &&
		int(*p.length.in(self.data)) == len(elements) &&
		*p.elementCount.in(self.data) == len(elements)
	return elements, dense
}

// canResize reports whether a dense array may change its length.
func (p *privateFields) canResize(array *goja.Object) bool {
	data := implementationOf(array).data
	return *p.extensible.in(data) && *p.lengthWritable.in(data)
}

// setElements replaces the storage of a dense array.
func (p *privateFields) setElements(array *goja.Object, elements []goja.Value) {
	data := implementationOf(array).data
	*p.elements.in(data) = elements
	*p.length.in(data) = uint32(len(elements))
	*p.elementCount.in(data) = len(elements)
}

// errorFrames returns where an error keeps its stack, or nil for other objects.
func (p *privateFields) errorFrames(object *goja.Object) *[]goja.StackFrame {
	self := implementationOf(object)
	if self.kind != p.errorKind {
		return nil
	}
	return p.frames.in(self.data)
}

// replaceStackProperty stops goja from formatting the stack of a new error, and
// makes the property that define adds the error's first.
func (p *privateFields) replaceStackProperty(failure *goja.Object, define func()) {
	data := implementationOf(failure).data
	*p.stackAdded.in(data) = true
	define()

	names := *p.names.in(data)
	last := names[len(names)-1]
	copy(names[1:], names)
	names[0] = last
}

// codeOfFrame returns the code that a frame runs, or nil for a native function.
func (p *privateFields) codeOfFrame(frame *goja.StackFrame) *goja.Program {
	return *p.frameCode.in(unsafe.Pointer(frame))
}

// codeOfFunction returns the code of a function or class constructor, or nil if
// it has none.
func codeOfFunction(function *goja.Object) *goja.Program {
	self := reflect.ValueOf(function).Elem().Field(0).Elem().Elem()
	index, known := codeFieldIndexes.Load(self.Type())
	if !known {
		found, _ := self.Type().FieldByName("prg")
		index, _ = codeFieldIndexes.LoadOrStore(self.Type(), found.Index)
	}
	if len(index.([]int)) == 0 {
		return nil
	}
	return (*goja.Program)(self.FieldByIndex(index.([]int)).UnsafePointer())
}

// codeFieldIndexes remembers, for each of goja's kinds of function, the result
// of a slow search by name.
var codeFieldIndexes sync.Map

// instructionOf returns the name of the instruction that a frame is running, and
// its operand if that is a string. Both are empty for a native function.
func instructionOf(frame *goja.StackFrame) (name, operand string) {
	fields := reflect.ValueOf(frame).Elem()
	program, index := fields.FieldByName("prg"), int(fields.FieldByName("pc").Int())
	if program.IsNil() || index < 0 || index >= program.Elem().FieldByName("code").Len() {
		return "", ""
	}

	instruction := reflect.Indirect(program.Elem().FieldByName("code").Index(index).Elem())
	if instruction.Kind() == reflect.String {
		operand = instruction.String()
	}
	return instruction.Type().Name(), operand
}

// enqueue adds a promise job.
func (p *privateFields) enqueue(vm *goja.Runtime, job func()) {
	jobs := p.jobs.in(unsafe.Pointer(vm))
	*jobs = append(*jobs, job)
}

// operandStack returns the values that the running instruction works on, with
// the topmost last.
func (p *privateFields) operandStack(vm *goja.Runtime) []goja.Value {
	machine := *p.machine.in(unsafe.Pointer(vm))
	return (*p.operands.in(machine))[:*p.operandCount.in(machine)]
}

// regExpInternals returns where a regular expression keeps its source text and
// its compiled matcher, which its clones share.
func regExpInternals(regExp *goja.Object) (*goja.String, **regexp2.Regexp) {
	var (
		source           field[goja.String]
		pattern, wrapper field[unsafe.Pointer]
		matcher          field[*regexp2.Regexp]
	)
	owner := typeOfImplementation(regExp)
	source.locate(owner, "source")
	owner = pattern.locate(owner, "pattern").Elem()
	owner = wrapper.locate(owner, "regexp2Wrapper").Elem()
	matcher.locate(owner, "rx")

	data := implementationOf(regExp).data
	return source.in(data), matcher.in(*wrapper.in(*pattern.in(data)))
}

// installProfileTracker gives a runtime a tracker that goja's process-wide profiler
// knows nothing of, and returns its parts.
func (p *privateFields) installProfileTracker(vm *goja.Runtime) (state *int32, count *int, frames []goja.StackFrame) {
	var (
		machine, tracker field[unsafe.Pointer]
		request          field[int32]
		frameCount       field[int]
		buffer           field[[64]goja.StackFrame]
	)
	owner := machine.locate(reflect.TypeFor[goja.Runtime](), "vm").Elem()
	owner = tracker.locate(owner, "profTracker").Elem()
	request.locate(owner, "req")
	frameCount.locate(owner, "numFrames")
	buffer.locate(owner, "frames")

	data := reflect.New(owner).UnsafePointer()
	*tracker.in(*machine.in(unsafe.Pointer(vm))) = data
	return request.in(data), frameCount.in(data), buffer.in(data)[:]
}

// suspendedFrame returns the frame of the async function that a promise job has
// resumed, and that has since reached another await.
func suspendedFrame(vm *goja.Runtime) (frame goja.StackFrame, found bool) {
	runner := reflect.ValueOf(vm).Elem().FieldByName("vm").Elem().FieldByName("curAsyncRunner")
	if runner.IsNil() {
		return frame, false
	}
	saved := runner.Elem().FieldByName("gen").FieldByName("ctx")
	code := (*goja.Program)(saved.FieldByName("prg").UnsafePointer())
	*findPrivateFields().frameCode.in(unsafe.Pointer(&frame)) = code
	*counterOf(&frame) = int(saved.FieldByName("pc").Int())
	return frame, code != nil
}

// counterOf returns where a frame keeps the index of its instruction.
func counterOf(frame *goja.StackFrame) *int {
	return findPrivateFields().frameCounter.in(unsafe.Pointer(frame))
}
