package webassembly

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

const (
	// fuel is how many loop iterations and calls pass between polls: some tens of microseconds.
	fuel = 1 << 14
	// maxDepth bounds calls that go round through Go, each of which has a stack of its own.
	maxDepth = 4000
)

// A function is one that scripts can reach in an instance.
type function struct {
	instance  *instance
	item      wasmbinary.Item
	signature wasmbinary.Signature
	reference uint64         // one of those that stand for it in a funcref
	object    *jsbind.Object // made on first use
	idle      []*activation  // wazero's functions cannot be re-entered
}

type activation struct {
	api.Function
	stack []uint64
}

func (m *module) functionObject(f *function) *jsbind.Object {
	if f.object == nil {
		f.object = m.NewFunction(strconv.Itoa(int(f.item.Index)), len(f.signature.Params), func(c jsbind.Call) jsbind.Value {
			return m.call(f, c)
		})
		jsbind.Attach(f.object, f)
	}
	return f.object
}

func (m *module) call(f *function, c jsbind.Call) jsbind.Value {
	params, results, links := f.signature.Params, f.signature.Results, f.instance.links
	if m.depth == 0 {
		links.root().sweep(m)
	} else if m.depth >= maxDepth {
		panic(m.stackOverflow())
	}
	var running *activation
	if last := len(f.idle) - 1; last >= 0 {
		running, f.idle = f.idle[last], f.idle[:last]
	} else {
		running = &activation{f.instance.ExportedFunction(f.item.ExportName()), make([]uint64, max(len(params), len(results)))}
	}
	m.depth++
	defer func() {
		m.depth--
		f.idle = append(f.idle, running)
	}()

	m.checkSignature(f.signature)
	for i, t := range params {
		running.stack[i] = m.encode(links, t, c.Argument(i))
	}
	m.checkCall(running.CallWithStack(m.ctx, running.stack))
	switch len(results) {
	case 0:
		return jsbind.Undefined
	case 1:
		return m.decode(links, results[0], running.stack[0])
	default:
		return m.NewArray(m.decodeAll(links, results, running.stack, nil)...)
	}
}

// hostFunction lets WebAssembly call a script's function.
func (m *module) hostFunction(callee jsbind.Func, signature wasmbinary.Signature, links *linkGroup) api.GoFunc {
	var arguments []jsbind.Value // A call copies them at once, so even nested calls can share this.
	return func(_ context.Context, stack []uint64) {
		defer CarryPanic()
		m.checkSignature(signature)
		arguments = m.decodeAll(links, signature.Params, stack, arguments[:0])
		results := []jsbind.Value{callee.Call(jsbind.Undefined, arguments...)}
		if len(signature.Results) > 1 {
			results = m.iterate(results[0])
			if len(results) != len(signature.Results) {
				panic(m.typeError("multi-return length mismatch"))
			}
		}
		for i, t := range signature.Results {
			stack[i] = m.encode(links, t, results[i])
		}
	}
}

func (m *module) iterate(iterable jsbind.Value) (items []jsbind.Value) {
	m.VM.ForOf(iterable, func(item jsbind.Value) bool {
		items = append(items, item)
		return true
	})
	return items
}

// poll is where running WebAssembly lets the scheduler, the collector and interrupts in.
func (m *module) poll(_ context.Context, stack []uint64) {
	defer CarryPanic()
	m.Engine.Machine.Poll()
	stack[0] = fuel
}

// A carriedPanic takes an exception or interrupt through wazero, which turns panics into errors.
type carriedPanic struct{ cause any }

func (*carriedPanic) Error() string { return "exception in a host function" }

// CarryPanic must be deferred by Go code that wazero calls, if that can throw or be interrupted.
func CarryPanic() {
	if cause := recover(); cause != nil {
		panic(&carriedPanic{cause})
	}
}

func (m *module) stackOverflow() *jsbind.Object {
	return m.rangeError("Maximum call stack size exceeded")
}

// checkCall throws what ended a call.
func (m *module) checkCall(err error) {
	if err == nil {
		return
	}
	if reason := m.Halted(); reason != nil { // as when memory.grow passes the realm's limit
		m.Halt(reason)
	}
	if carried, ok := errors.AsType[*carriedPanic](err); ok {
		panic(carried.cause)
	}
	trap, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "wasm error: "), "\n")
	switch trap {
	case "stack overflow":
		panic(m.stackOverflow())
	case "uncaught exception":
		panic(m.Invoke(m.errorClasses, "uncaught"))
	case "integer divide by zero":
		trap = "divide by zero"
	case "integer overflow":
		trap = "divide result unrepresentable"
	case "invalid conversion to integer":
		trap = "float unrepresentable in integer range"
	case "out of bounds memory access":
		trap = "memory access out of bounds"
	case "indirect call type mismatch":
		trap = "null function or function signature mismatch"
	case "invalid table access":
		trap = "table index is out of bounds"
	}
	m.Check(&apiError{"RuntimeError", trap})
}

// Native lets scripts call a function of wazero's that takes and gives numbers, and is never re-entered.
func Native(r *jsbind.Realm, callee api.Function, signature wasmbinary.Signature) jsbind.Native {
	m, stack := moduleOf(r), make([]uint64, max(len(signature.Params), len(signature.Results)))
	return func(c jsbind.Call) jsbind.Value {
		for i, t := range signature.Params {
			stack[i] = m.encode(nil, t, c.Argument(i))
		}
		m.checkCall(callee.CallWithStack(m.ctx, stack))
		if len(signature.Results) == 0 {
			return jsbind.Undefined
		}
		return m.decode(nil, signature.Results[0], stack[0])
	}
}
