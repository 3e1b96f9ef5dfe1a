package gojaabi

import (
	"sync"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/unistring"
)

// The mirrors of goja's machine.
//
//nolint:unused // A mirror needs every field, to have the same layout.
type (
	machine struct {
		r                             *goja.Runtime
		prg                           *program
		pc                            int
		stack                         []goja.Value
		sp, sb, args                  int
		stash                         *Scope
		privEnv                       *PrivateScope
		callStack                     []callFrame
		iterStack                     []iteration
		refStack                      []reference
		tryStack                      []tryFrame
		newTarget, result             goja.Value
		maxCallStackSize, stashAllocs int
		interrupted                   uint32
		interruptVal                  any
		interruptLock                 sync.Mutex
		curAsyncRunner, profTracker   unsafe.Pointer
	}
	callFrame struct {
		prg               *program
		stash             *Scope
		privEnv           *PrivateScope
		newTarget, result goja.Value
		pc, sb, args      int
	}
	tryFrame struct {
		exception                        *goja.Exception
		callStackLen, iterLen, refLen    uint32
		sp                               int32
		stash                            *Scope
		privEnv                          *PrivateScope
		catchPos, finallyPos, finallyRet int32
	}
	iteration struct {
		val   goja.Value
		f     unsafe.Pointer
		iter  *OpenIterator
		aiter unsafe.Pointer
	}
	reference interface {
		Get() goja.Value
		Init(goja.Value)
		RefName() unistring.String
		Set(goja.Value)
	}
	program struct {
		code     []Instruction
		funcName unistring.String
		src      *file.File
		srcMap   []sourceMapping
	}
	sourceMapping struct{ pc, srcPos int }
	stackFrame    struct {
		prg      *program
		funcName unistring.String
		pc       int
	}
)

// The mirrors of goja's values and objects.
//
//nolint:unused // As above.
type (
	rope struct {
		left, right goja.String
		length      int
		mu          sync.Mutex
	}
	importedString struct {
		s       string
		u       []uint16
		scanned bool
	}

	ordinaryObject struct {
		class                           string
		val, prototype                  *goja.Object
		extensible                      bool
		values                          map[unistring.String]goja.Value
		propNames                       []unistring.String
		lastSortedPropLen, idxPropCount int
		symValues                       *orderedMap
		privateElements                 map[*PrivateBrand]*PrivateElements
	}
	orderedMap struct {
		hash, hashTable     unsafe.Pointer
		iterFirst, iterLast *orderedEntry
		size                int
	}
	orderedEntry struct {
		key, value                goja.Value
		iterPrev, iterNext, hNext *orderedEntry
	}
	arrayObject struct {
		ordinaryObject
		values                   []goja.Value
		length                   uint32
		objCount, propValueCount int
		lengthProp               Descriptor
	}
	lazyObject struct {
		ordinaryObject
		tmpl              *template
		protoMaterialised bool
	}
	template struct {
		propNames    []unistring.String
		props        map[unistring.String]func(*goja.Runtime) goja.Value
		symProps     map[*goja.Symbol]func(*goja.Runtime) goja.Value
		symPropNames []*goja.Symbol
		protoFactory unsafe.Pointer
	}
	lazyFunction struct {
		lazyObject
		f         Native
		construct Constructor
	}
	functionObject struct {
		ordinaryObject
		lenProp Descriptor
	}
	nativeFunction struct {
		functionObject
		f         Native
		construct Constructor
	}
	nextFunction struct {
		nativeFunction
		getNextResult func(*goja.Object) func(goja.Value) (goja.Value, bool)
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
	errorObject struct {
		ordinaryObject
		stack          []goja.StackFrame
		stackPropAdded bool
	}
)
