package events

import (
	"slices"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// methodCaches is how many inline caches a Method has. The emitters of a class share
// one, so that a request, its response and their socket do not evict one another.
const methodCaches = 8

// A cacheTable deals out the caches to classes, in turn.
type cacheTable struct {
	prototypes [methodCaches]uintptr // Addresses, which keep nothing alive.
	next       int
}

func (t *cacheTable) indexFor(object *jsbind.Object) uint8 {
	ordinary := objects.Of(object)
	if ordinary == nil { // A proxy must not be asked for its prototype.
		return 0
	}
	prototype := gojaabi.Address(ordinary.Proto())
	index := slices.Index(t.prototypes[:], prototype)
	if index < 0 {
		index, t.next = t.next, (t.next+1)%methodCaches
		t.prototypes[index] = prototype
	}
	return uint8(index)
}

// A Method is one that scripts may replace, and that Go looks up for every chunk or
// event. It belongs to one realm.
type Method struct {
	Name string
	// Builtin is the function for which Go may do the work itself. It may be nil.
	Builtin *jsbind.Object

	caches [methodCaches]*objects.ReadCache
}

// MethodOf is for a method that a prototype has been given.
func MethodOf(prototype *jsbind.Object, name string) Method {
	return Method{Name: name, Builtin: objects.Member(prototype, name)}
}

// Is reports whether v is the built-in function.
func (m *Method) Is(v jsbind.Value) bool {
	function, ok := v.(*jsbind.Object)
	return ok && function == m.Builtin
}

// Find is [Emitter.Lookup] for a Method. It gives undefined if there is none.
func (e *Emitter) Find(m *Method) jsbind.Value {
	if cache := m.caches[e.cacheIndex%methodCaches]; cache != nil {
		if found := cache.Method(objects.Of(e.Object)); found != nil {
			return found
		}
	}
	return e.search(m)
}

func (e *Emitter) search(m *Method) jsbind.Value {
	if m.caches[e.cacheIndex] == nil {
		m.caches[e.cacheIndex] = new(e.module.realm.Engine.NewReadCache(objects.StringKey(m.Name)))
	}
	return m.caches[e.cacheIndex].Get(e.Object)
}

// Replaced reports whether the object has another method in place of a built-in one.
// Go may skip a method that Node would call only while this is false.
func (e *Emitter) Replaced(m *Method) bool { return !m.Is(e.Find(m)) }
