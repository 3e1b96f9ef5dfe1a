package engine

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// The files named private are the project's only way past goja's public API, and this
// one has all that they assume. Each mirror below is compared with goja's own type before the
// first use, so a goja that has changed fails at start-up and never corrupts memory.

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
	arrayBufferObject struct {
		ordinaryObject
		detached bool
		data     []byte
	}
	typedArrayObject struct {
		ordinaryObject
		viewedArrayBuf           *arrayBufferObject
		defaultCtor              *goja.Object
		length, offset, elemSize int
		typedArray               words
	}
	promiseObject struct {
		ordinaryObject
		state                             goja.PromiseState
		result                            goja.Value
		fulfillReactions, rejectReactions unreadSlice
		handled                           bool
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
	integer, float, boolean, ascii, utf16, undefined, null, descriptor unsafe.Pointer

	plain, array, failure, function, arrow, method, asyncMethod unsafe.Pointer
	native, builtinClass, guarded, promise                      unsafe.Pointer
	arrayBuffer, typedArray                                     unsafe.Pointer

	uint8s unsafe.Pointer // Of a typed array's elements.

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
	samples, err := vm.RunString("[{}, [], TypeError(), function () {}, () => {}, { m() {} }.m, { async m() {} }.m, isNaN, Object, RegExp.prototype, new Uint8Array()]")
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
	checkMirror(reflect.TypeFor[promiseObject](), reflect.TypeFor[goja.Promise]())
	promise, _, _ := vm.NewPromise()
	kinds.promise = implementationOf(vm.ToValue(promise).(*goja.Object)).kind
	checkByteArray(samples.(*goja.Object).GetIdx(int64(len(types))).(*goja.Object))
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
	kinds.utf16 = kindOfSample[[]uint16](goja.StringFromUTF16([]uint16{'é'}))
	kinds.undefined, kinds.null = kindOf(goja.Undefined()), kindOf(goja.Null())
	kinds.descriptor = kindOfSample[*descriptor](ordinaryPart(samples.(*goja.Object)).values["length"])
})

func checkByteArray(view *goja.Object) {
	memory := member(view, "buffer")
	checkMirror(reflect.TypeFor[arrayBufferObject](), reflectObject(memory).Type())
	checkMirror(reflect.TypeFor[typedArrayObject](), reflectObject(view).Type())
	kinds.arrayBuffer, kinds.typedArray = implementationOf(memory).kind, implementationOf(view).kind

	elements := objectOfKind[typedArrayObject](view, kinds.typedArray).typedArray
	if elements.data != unsafe.Pointer(&objectOfKind[arrayBufferObject](memory, kinds.arrayBuffer).data) {
		panic("engine: goja's Uint8Array no longer points into its ArrayBuffer")
	}
	kinds.uint8s = elements.kind
}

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
