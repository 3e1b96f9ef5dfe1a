package clone

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/js/sharedmemory"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

const maxDepth = 10_000

type sealer struct {
	*jsbind.Realm
	read  *brand.Reader
	seen  map[*jsbind.Object]*node
	depth int
}

// Seal copies a value into a message, and moves the objects of transfer into it.
// It throws a DataCloneError, with nothing moved, if it cannot.
func Seal(r *jsbind.Realm, value jsbind.Value, transfer []jsbind.Value) *Message {
	s := &sealer{Realm: r, read: brand.ReaderFor(r), seen: make(map[*jsbind.Object]*node)}
	moves := make([]func(), len(transfer))
	for i, listed := range transfer {
		moves[i] = s.prepareMove(listed)
	}

	root := s.value(value)
	for _, listed := range transfer {
		s.checkMovable(listed) // A getter may have closed it.
	}
	for _, move := range moves {
		move()
	}
	return &Message{root}
}

func (s *sealer) prepareMove(listed jsbind.Value) func() {
	object, ok := listed.(*jsbind.Object)
	if !ok {
		panic(s.TypeError("ERR_INVALID_ARG_TYPE", "Found invalid object in transferList."))
	}
	s.checkMovable(object)
	if s.seen[object] != nil {
		panic(dataCloneError(s.Realm, "Transfer list contains duplicate "+jsbind.Get(object.Get("constructor"), "name").String()))
	}
	moved := &node{kind: brand.Of(object)}
	s.seen[object] = moved

	if state, ok := jsbind.StateAs[Transferable](object); ok {
		return func() { moved.host = state.Transfer() }
	}
	if moved.kind != brand.ArrayBuffer || sharedmemory.MemoryOf(object) != nil {
		panic(dataCloneError(s.Realm, "Found invalid object in transferList."))
	}
	buffer := s.attached(object)
	return func() {
		moved.bytes = buffer.Bytes()
		buffer.Detach()
	}
}

func (s *sealer) checkMovable(listed jsbind.Value) {
	if jsbind.OwnStateOf[untransferable](listed.ToObject(s.VM)) != nil {
		panic(dataCloneError(s.Realm, "Cannot transfer object of unsupported type."))
	}
	if state, ok := jsbind.StateAs[TransferChecker](listed); ok && state.TransferProblem() != "" {
		panic(dataCloneError(s.Realm, state.TransferProblem()))
	}
}

func (s *sealer) attached(object *jsbind.Object) goja.ArrayBuffer {
	buffer := object.Export().(goja.ArrayBuffer)
	if buffer.Detached() {
		panic(dataCloneError(s.Realm, "An ArrayBuffer is detached and could not be cloned."))
	}
	return buffer
}

func (s *sealer) value(value jsbind.Value) item {
	object, ok := value.(*jsbind.Object)
	if !ok {
		if symbol, ok := value.(*goja.Symbol); ok {
			panic(dataCloneError(s.Realm, "Symbol("+symbol.String()+") could not be cloned."))
		}
		return item{primitive: settle(jsbind.OrUndefined(value))}
	}
	if known := s.seen[object]; known != nil {
		known.recurs = true
		return item{object: known}
	}

	s.depth++
	if s.depth > maxDepth {
		panic(s.NewError("RangeError", "Maximum call stack size exceeded"))
	}
	n := &node{kind: brand.Of(object)}
	s.seen[object] = n
	n.host = s.hostBuilder(n.kind, object)
	if n.host == nil {
		s.fill(n, object)
		settle(n.value)
	}
	s.depth--
	return item{object: n}
}

// settle makes a primitive safe for another goroutine: goja scans a string that
// came from Go on its first use, and writes down the result.
func settle(value jsbind.Value) jsbind.Value {
	if text, ok := value.(goja.String); ok {
		text.Length()
	}
	return value
}

func (s *sealer) hostBuilder(kind brand.Kind, object *jsbind.Object) Builder {
	if kind == brand.Proxy {
		return nil
	}
	if _, hasState := jsbind.StateAs[any](object); hasState {
		if builder := s.nativeBuilder(kind, object); builder != nil {
			return builder
		}
	}
	if kind == brand.Error && brand.Tag(object) == "DOMException" {
		message, name := jsbind.Get(object, "message").String(), jsbind.Get(object, "name").String()
		stack := jsbind.Get(object, "stack").String()
		return func(r *jsbind.Realm) *jsbind.Object {
			copied := events.NewDOMException(r, message, name)
			jsbind.Set(copied, "stack", r.String(stack))
			return copied
		}
	}
	return nil
}

// nativeBuilder is hostBuilder for an object that has Go state.
func (s *sealer) nativeBuilder(kind brand.Kind, object *jsbind.Object) Builder {
	if kind != brand.ArrayBuffer && jsbind.OwnStateOf[uncloneable](object) != nil {
		panic(dataCloneError(s.Realm, "Cannot clone object of unsupported type."))
	}
	if state, ok := jsbind.StateAs[Cloneable](object); ok {
		return state.Clone()
	}
	if _, ok := jsbind.StateAs[Transferable](object); ok {
		panic(dataCloneError(s.Realm, "Object that needs transfer was found in message but not listed in transferList"))
	}
	if memory := sharedmemory.MemoryOf(object); memory != nil {
		return memory.Wrap
	}
	return nil
}

func (s *sealer) fill(n *node, object *jsbind.Object) {
	switch n.kind {
	case brand.Array:
		s.array(n, object)
	case brand.Ordinary, brand.Arguments:
		s.properties(n, object, objects.Keys(object))
	case brand.Boolean, brand.Number, brand.String, brand.BigInt:
		n.value = s.read.Unbox(object)
	case brand.Date:
		n.value = s.read.Call("Date.prototype.getTime", object)
	case brand.RegExp:
		n.value, n.class = s.read.Slot(object, "RegExp.prototype", "source"), s.read.Slot(object, "RegExp.prototype", "flags").String()
	case brand.Map, brand.Set:
		for _, entry := range s.read.Entries(object) {
			n.elements = append(n.elements, s.value(entry.Key))
			if n.kind == brand.Map {
				n.elements = append(n.elements, s.value(entry.Value))
			}
		}
	case brand.Error:
		s.failure(n, object)
	case brand.ArrayBuffer:
		n.bytes = slices.Clone(s.attached(object).Bytes())
	case brand.TypedArray, brand.DataView:
		n.class, n.length = brand.TypedArrayName(object), int(jsbind.Get(object, "length").ToInteger())
		if n.kind == brand.DataView {
			n.class, n.length = "DataView", int(jsbind.Get(object, "byteLength").ToInteger())
		}
		n.offset = int(jsbind.Get(object, "byteOffset").ToInteger())
		n.elements = []item{s.value(object.Get("buffer"))}
	default:
		shown := "#<" + cmp.Or(brand.Tag(object), "Object") + ">"
		if n.kind.Callable() {
			shown = s.read.Call("Function.prototype.toString", object).String()
		}
		panic(dataCloneError(s.Realm, shown+" could not be cloned."))
	}
}

func (s *sealer) array(n *node, array *jsbind.Object) {
	n.value = array.Get("length")
	elements, dense := objects.Elements(array)
	if !dense {
		s.properties(n, array, array.Keys())
		return
	}
	n.elements = make([]item, len(elements))
	for i := range n.elements {
		n.elements[i] = s.value(array.GetIdx(int64(i))) // A getter may have changed the array.
	}
	s.properties(n, array, objects.NamedKeys(array, false))
}

func (s *sealer) properties(n *node, object *jsbind.Object, keys []string) {
	n.keys, n.properties = keys, make([]item, len(keys))
	for i, key := range keys {
		n.properties[i] = s.value(object.Get(key))
	}
}

// failure keeps an error's kind, stack, message and cause, and nothing else.
func (s *sealer) failure(n *node, object *jsbind.Object) {
	n.class = "Error"
	switch name := jsbind.Get(object, "name").String(); name {
	case "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError":
		n.class = name
	}
	for _, key := range [...]string{"stack", "message", "cause"} {
		if s.read.HasOwn(object, key) {
			n.addProperty(key, s.value(object.Get(key)))
		}
	}
}
