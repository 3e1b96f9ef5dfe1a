package gojaabi

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

const (
	module = "github.com/dop251/goja"

	// TestedVersion is the goja that the conventions were tested on. It is the one in go.mod.
	TestedVersion = "v0.0.0-20261203221755-2444fb574d84"
)

// IsTested reports whether the program was built with TestedVersion. Any goroutine may call it.
func IsTested() bool { return linkedVersion() == TestedVersion }

var linkedVersion = sync.OnceValue(func() string {
	if info, found := debug.ReadBuildInfo(); found {
		for _, dependency := range info.Deps {
			if dependency.Path == module && dependency.Replace == nil {
				return dependency.Version
			}
		}
	}

	// A test binary lists no dependencies, but the folder of their source is named for the version.
	entry := reflect.ValueOf(goja.New).Pointer()
	file, _ := runtime.FuncForPC(entry).FileLine(entry)
	if _, version, found := strings.Cut(path.Base(path.Dir(file)), "@"); found {
		return version
	}
	return "an unknown version"
})

// Check reports whether the goja in this program is one that the package can work with.
// Any goroutine may call it, and only the first call does any work.
func Check() error { return checkOnce() }

var checkOnce = sync.OnceValue(func() error { return check(linkedVersion(), checkLayouts, checkInstructions) })

// check compares nothing for the tested version. That would take a tenth of start-up, and the tests have done it.
func check(version string, layouts func(layoutCheck), instructions func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("gonode cannot run on %s at %s: %v\nuse the version that it was built for:\n\tgo get %s@%s",
				module, version, cause, module, TestedVersion)
		}
	}()
	if version == TestedVersion {
		layouts(nil)
		typesByName()
		return nil
	}
	layouts(layoutCheck{})
	instructions()
	return nil
}

// objectKinds holds the first word of the implementation of some of goja's objects.
var objectKinds struct {
	plain, array, failure, arrayBuffer, typedArray typeWord
	native, next                                   typeWord
	lazyObject, lazyArray, lazyFunction            typeWord

	uint8s typeWord // Of a typed array's elements.
}

// runtimeFields holds the offsets of fields of goja.Runtime, which has no mirror.
var runtimeFields struct{ machine, jobs, globalScope, symbols, clock, random uintptr }

// checkLayouts also notes the offsets and kinds that the package works with.
func checkLayouts(layouts layoutCheck) {
	layouts.require(reflect.TypeFor[Handle](), reflect.TypeFor[goja.Object]())
	layouts.require(reflect.TypeFor[stackFrame](), reflect.TypeFor[goja.StackFrame]())

	owner := reflect.TypeFor[goja.Runtime]()
	runtimeFields.machine = offsetOf[*machine](layouts, owner, "vm")
	runtimeFields.jobs = offsetOf[[]func()](layouts, owner, "jobQueue")
	runtimeFields.globalScope = offsetOf[Scope](layouts, owner, "global", "stash")
	runtimeFields.symbols = offsetOf[symbolRegistry](layouts, owner, "symbolRegistry")
	runtimeFields.clock = offsetOf[goja.Now](layouts, owner, "now")
	runtimeFields.random = offsetOf[goja.RandSource](layouts, owner, "rand")

	vm := goja.New()
	checkValues(vm, layouts)

	kindOf := func(mirror reflect.Type, sample goja.Value) typeWord {
		object := sample.(*goja.Object)
		layouts.require(mirror, reflectObject(object).Type())
		return implementationWords(object).kind
	}
	array, failure, global := vm.NewArray(), vm.NewTypeError(), vm.GlobalObject()
	objectKinds.plain = kindOf(reflect.TypeFor[ordinaryObject](), vm.NewObject())
	objectKinds.array = kindOf(reflect.TypeFor[arrayObject](), array)
	objectKinds.failure = kindOf(reflect.TypeFor[errorObject](), failure)
	objectKinds.native = kindOf(reflect.TypeFor[nativeFunction](), global.Get("isNaN"))
	objectKinds.lazyObject = kindOf(reflect.TypeFor[lazyObject](), global)
	objectKinds.lazyArray = kindOf(reflect.TypeFor[struct{ lazyObject }](), array.Prototype())
	objectKinds.lazyFunction = kindOf(reflect.TypeFor[lazyFunction](), global.Get("Object"))

	iterator := NativeOf(array.Get("values").(*goja.Object))(goja.FunctionCall{This: array})
	objectKinds.next = kindOf(reflect.TypeFor[nextFunction](), iterator.(*goja.Object).Get("next"))

	bytes, err := vm.New(global.Get("Uint8Array"))
	if err != nil {
		panic(err)
	}
	objectKinds.typedArray = kindOf(reflect.TypeFor[typedArrayObject](), bytes)
	objectKinds.arrayBuffer = kindOf(reflect.TypeFor[arrayBufferObject](), bytes.Get("buffer"))
	objectKinds.uint8s = objectOfKind[typedArrayObject](bytes, objectKinds.typedArray).typedArray.kind

	length := ordinaryPart(array).values["length"]
	kinds.descriptor = kindOfSample[*Descriptor](layouts, length)
}

func checkValues(vm *goja.Runtime, layouts layoutCheck) {
	long := vm.ToValue("long enough to be imported and joined lazily").(goja.String)
	wide := goja.StringFromUTF16([]uint16{'é'})
	kinds.integer = kindOfSample[int64](layouts, vm.ToValue(1))
	kinds.float = kindOfSample[float64](layouts, vm.ToValue(0.5))
	kinds.boolean = kindOfSample[bool](layouts, vm.ToValue(true))
	kinds.ascii = kindOfSample[string](layouts, vm.ToValue("a"))
	kinds.utf16 = kindOfSample[[]uint16](layouts, wide)
	kinds.imported = kindOfSample[*importedString](layouts, long)
	kinds.rope = kindOfSample[*rope](layouts, long.Substring(0, 40).Concat(long.Substring(0, 40)))
	kinds.undefined, kinds.null = kindOf(goja.Undefined()), kindOf(goja.Null())

	kinds.asciiString = stringWords(vm.ToValue("a").(goja.String)).kind
	kinds.utf16String = stringWords(wide).kind
	kinds.importedString = stringWords(long).kind
	kinds.ropeString = stringWords(long.Substring(0, 40).Concat(long.Substring(0, 40))).kind
	makeConstants(vm)
}

func kindOfSample[T any](layouts layoutCheck, sample goja.Value) typeWord {
	layouts.require(reflect.TypeFor[T](), reflect.TypeOf(sample))
	return kindOf(sample)
}

func reflectObject(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().Field(0).Elem().Elem()
}
