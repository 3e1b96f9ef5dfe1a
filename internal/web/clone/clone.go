// Package clone owns the structured clone algorithm. A value is first read into a
// Message, which belongs to no realm, and then rebuilt from it. structuredClone
// does both in one realm; a message between threads does each in its own.
package clone

import (
	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/jsbind"
)

// A Message is a copy of a value. It may move to another goroutine, and can be
// opened once.
type Message struct {
	root item
}

// An item is one value of a message: a primitive or an object. goja's primitives
// are immutable, and belong to no realm.
type item struct {
	primitive jsbind.Value
	object    *node
}

// A node is an object. One that occurs twice in a message is one node.
type node struct {
	kind   brand.Kind
	recurs bool

	// value is the contents of a box, a time, a regular expression's source or an
	// array's length.
	value jsbind.Value

	// class names an error's or a view's constructor, or holds the flags of a
	// regular expression.
	class string

	// elements are an array's, before any hole, a collection's entries, or a
	// view's buffer.
	elements []item

	keys       []string
	properties []item

	bytes          []byte
	offset, length int

	// host rebuilds an object that is not one of JavaScript's own.
	host Builder
}

func (n *node) addProperty(key string, value item) {
	n.keys, n.properties = append(n.keys, key), append(n.properties, value)
}

// A Builder makes a host object in the receiving realm.
type Builder = func(r *jsbind.Realm) *jsbind.Object

// Cloneable is implemented by the Go state of a host object, such as a Blob, that
// can be copied. The Builder must not refer to the sending realm.
type Cloneable interface {
	Clone() Builder
}

// Transferable is implemented by the Go state of a host object, such as a port,
// that can move. Transfer is called once the whole message has been read.
type Transferable interface {
	Transfer() Builder
}

// TransferChecker is implemented by a Transferable that cannot always move.
type TransferChecker interface {
	// TransferProblem says why it cannot move now, or is empty.
	TransferProblem() string
}

// StructuredClone builds the global function of that name.
func StructuredClone(r *jsbind.Realm) jsbind.Value {
	return r.NewFunction("structuredClone", 1, func(c jsbind.Call) jsbind.Value {
		if len(c.Arguments) == 0 {
			panic(r.MissingArgs("value"))
		}
		return Seal(r, c.Argument(0), transferOption(r, c.Argument(1))).Open(r)
	})
}

func transferOption(r *jsbind.Realm, options jsbind.Value) []jsbind.Value {
	const failed = "Failed to execute 'structuredClone': "
	if _, ok := options.(*jsbind.Object); !ok && !jsbind.IsNullish(options) {
		panic(r.TypeError("ERR_INVALID_ARG_TYPE", failed+"Options cannot be converted to a dictionary"))
	}
	list := jsbind.Get(options, "transfer")
	if jsbind.IsUndefined(list) {
		return nil
	}
	transfer, ok := Sequence(r, list)
	if !ok {
		panic(r.TypeError("ERR_INVALID_ARG_TYPE", failed+"transfer in Options can not be converted to sequence."))
	}
	return transfer
}

// Sequence reads a transfer list, and reports whether it is an iterable object.
func Sequence(r *jsbind.Realm, list jsbind.Value) (values []jsbind.Value, ok bool) {
	object, ok := list.(*jsbind.Object)
	if !ok || !jsbind.IsFunction(object.GetSymbol(r.WellKnownSymbol("iterator"))) {
		return nil, false
	}
	r.VM.ForOf(object, func(value jsbind.Value) bool {
		values = append(values, value)
		return true
	})
	return values, true
}

func dataCloneError(r *jsbind.Realm, message string) *jsbind.Object {
	return events.NewDOMException(r, message, "DataCloneError")
}
