package gojaabi

import (
	"reflect"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// An IterationKind says what an iterator yields.
type IterationKind int

// The kinds.
const (
	Keys IterationKind = iota
	Values
	Pairs
)

// A CollectionIterator is that of a Map or a Set.
//
//nolint:unused // A mirror needs every field, to have the same layout.
type CollectionIterator struct {
	ordinaryObject
	iter *struct {
		m   *orderedMap
		cur *orderedEntry
	}
	Kind IterationKind
}

// An ArrayIterator is that of an array, a typed array or anything like one.
//
//nolint:unused // As above.
type ArrayIterator struct {
	ordinaryObject
	Obj     *goja.Object // Nil after the end.
	NextIdx int64
	Kind    IterationKind
}

// A PatternSource stands for the operand of an object pattern that has a rest, and notes the keys that are read.
type PatternSource struct {
	r        *goja.Runtime //nolint:unused // A mirror.
	Wrapped  goja.Value
	usedKeys struct {
		stringProps map[unistring.String]struct{}
		symbolProps map[*goja.Symbol]struct{}
	}
}

// rareMirrors has, by the names of goja's types, the mirrors that few programs need. Each is checked when it is first met.
var rareMirrors = map[string]reflect.Type{
	"mapIterObject":       reflect.TypeFor[CollectionIterator](),
	"setIterObject":       reflect.TypeFor[CollectionIterator](),
	"arrayIterObject":     reflect.TypeFor[ArrayIterator](),
	"destructKeyedSource": reflect.TypeFor[PatternSource](),
}

var mirrorsByKind sync.Map

// As returns nil unless T is the mirror of an object.
func As[T CollectionIterator | ArrayIterator | PatternSource](object *goja.Object) *T {
	mirror, found := mirrorsByKind.Load(KindOf(object))
	if !found {
		mirror = rareMirrors[TypeName(object)]
		if mirror != nil {
			checkMirror(mirror.(reflect.Type), reflectObject(object).Type())
		}
		mirrorsByKind.Store(KindOf(object), mirror)
	}
	if mirror != reflect.TypeFor[T]() {
		return nil
	}
	return (*T)(implementationWords(object).data)
}

// Key returns that of the entry which the iterator has just yielded.
func (i *CollectionIterator) Key() goja.Value { return i.iter.cur.key }

// PeekAt calls advance, which may use a Map or Set iterator up, and then puts the iterator
// back where it was. It reports whether that yields [key, value] pairs.
func PeekAt(iterator *goja.Object, advance func()) (pairs bool) {
	self := As[CollectionIterator](iterator)
	if original := self.iter; original != nil {
		scratch := *original
		self.iter = &scratch
		defer func() { self.iter = original }()
		advance()
	}
	return self.Kind == Pairs
}

// WasRead takes a symbol, or else nil and a name.
func (s *PatternSource) WasRead(name unistring.String, symbol *goja.Symbol) (found bool) {
	if symbol != nil {
		_, found = s.usedKeys.symbolProps[symbol]
	} else {
		_, found = s.usedKeys.stringProps[name]
	}
	return found
}
