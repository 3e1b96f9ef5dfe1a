package gojaabi

import (
	"iter"
	"math"
	"reflect"
	"unicode/utf16"
	"unsafe"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A Graph is the walk of [Layouts.Size], taken one node at a time. A node is an object, a string
// or any other struct, with the slices, maps and parts that it alone leads to. It is for the
// machine's goroutine, and no script may run while it is in use.
type Graph struct {
	walker
	isPart func(reflect.Type) bool
	roles  map[*layout]role
	object *layout

	current Node
	field   string
	edge    func(field string, to Node)
}

// A Node can be compared, and keeps its memory alive.
type Node struct {
	at     unsafe.Pointer
	layout *layout
	// kind is the first word of the value, for a string.
	kind typeWord
}

// A role is what a pointer to some type leads to.
type role uint8

const (
	ownNode role = iota + 1
	part
	objectOfOurs // It starts with a Handle.
	objectOfGoja // It starts with an ordinaryObject.
	mapEntry     // A part of its map, and of none of that map's iterators.
)

// NewGraph takes the arguments of Size, and returns the roots' nodes. isPart picks the structs
// that belong to whatever points at them.
func (l *Layouts) NewGraph(m *Machine, roots []any, isPart func(reflect.Type) bool) (g *Graph, nodes []Node) {
	g = &Graph{walker: l.newWalker(), isPart: isPart, roles: map[*layout]role{}, object: l.of(reflect.TypeFor[goja.Object]())}
	g.graph = g
	for _, root := range append([]any{m, m.r}, roots...) {
		pointer := reflect.ValueOf(root)
		nodes = append(nodes, Node{at: pointer.UnsafePointer(), layout: l.of(pointer.Type().Elem())})
	}
	return g, nodes
}

// Expand tells edge of each node that one points at, and of the Go field that does so. It returns
// the node's bytes, but for those that an earlier node shares.
func (g *Graph) Expand(node Node, edge func(field string, to Node)) int64 {
	g.current, g.edge, g.field, g.size = node, edge, "", 0
	g.size += g.mark(uintptr(node.at), node.layout.size)
	g.scan(node.at, node.layout)
	g.finish(math.MaxInt64)
	return g.size
}

// leaves reports whether a field leads out of the current node.
//
//go:norace
func (g *Graph) leaves(at unsafe.Pointer, f *layoutField) bool {
	if f.name != "" {
		g.field = f.name
	}
	var to Node
	switch f.kind {
	case reflect.Interface:
		to = g.stringAt(*(*words)(at))
	case reflect.Pointer:
		if g.roleOf(f.element) == mapEntry {
			return g.current.Type().Name() != "orderedMap"
		}
		to = g.nodeAt(*(*unsafe.Pointer)(at), f.element)
	}
	if to.at == nil || to == g.current {
		return false
	}
	g.edge(g.field, to)
	return true
}

func (g *Graph) roleOf(l *layout) role {
	known := g.roles[l]
	if known == 0 {
		known = g.findRole(l.typ)
		g.roles[l] = known
	}
	return known
}

func (g *Graph) findRole(t reflect.Type) role {
	isGojas := func(t reflect.Type, name string) bool { return t.PkgPath() == module && t.Name() == name }
	for first := t; first.Kind() == reflect.Struct && first.NumField() > 0; first = first.Field(0).Type {
		switch {
		case first == reflect.TypeFor[Handle](), first == reflect.TypeFor[goja.Object]():
			return objectOfOurs
		case isGojas(first, "baseObject"):
			return objectOfGoja
		}
	}
	switch {
	case isGojas(t, "mapEntry"):
		return mapEntry
	case t.Kind() != reflect.Struct, t.Size() == 0, g.isPart(t):
		return part
	}
	return ownNode
}

// nodeAt returns the zero Node for a part.
func (g *Graph) nodeAt(at unsafe.Pointer, l *layout) Node {
	switch g.roleOf(l) {
	case objectOfOurs:
		if g.extendsObject((*Handle)(at), l) {
			return Node{at: at, layout: l}
		}
		return Node{at: unsafe.Pointer((*Handle)(at).Value()), layout: g.object}
	case objectOfGoja:
		return Node{at: unsafe.Pointer((*ordinaryObject)(at).val), layout: g.object}
	case ownNode:
		return Node{at: at, layout: l}
	}
	return Node{}
}

// extendsObject reports whether a struct has more than the object that it starts with, as the
// reaction that `then` makes has more than its promise. The object does not lead to the rest.
func (g *Graph) extendsObject(h *Handle, l *layout) bool {
	self := *(*words)(unsafe.Pointer(h))
	if self.kind == 0 {
		return true
	}
	return self.data == unsafe.Pointer(h) && l.size > g.heldLayout(self.kind, true).typ.Elem().Size()
}

// stringAt returns the zero Node unless an interface holds a string.
func (g *Graph) stringAt(held words) Node {
	switch held.kind {
	case kinds.ascii, kinds.asciiString:
		held.kind = kinds.ascii
	case kinds.utf16, kinds.utf16String:
		held.kind = kinds.utf16
	case kinds.imported, kinds.importedString:
		held.kind = kinds.imported
	case kinds.rope, kinds.ropeString:
		held.kind = kinds.rope
	default:
		return Node{}
	}
	l := g.heldLayout(held.kind, true)
	if l.fitsInInterface {
		l = l.fields[0].element
	}
	return Node{held.data, l, held.kind}
}

// NodeOf returns false unless a value is an object, a string or a symbol.
func (g *Graph) NodeOf(value goja.Value) (node Node, ok bool) {
	switch value := value.(type) {
	case *goja.Object:
		node = Node{at: unsafe.Pointer(value), layout: g.object}
	case *goja.Symbol:
		node = Node{at: unsafe.Pointer(value), layout: g.layouts.of(reflect.TypeFor[goja.Symbol]())}
	default:
		node = g.stringAt(wordsOf(value))
	}
	return node, node.at != nil
}

// Type is that of the memory at the node's address.
func (n Node) Type() reflect.Type { return n.layout.typ }

// Identity stays the same for as long as the node lives, and does not keep it alive.
func (n Node) Identity() [2]uintptr {
	return [2]uintptr{uintptr(n.at), uintptr(unsafe.Pointer(n.layout))}
}

// NodeAs returns nil unless a node is a T.
func NodeAs[T goja.Object | goja.Symbol | Scope](n Node) *T {
	if n.layout.typ != reflect.TypeFor[T]() {
		return nil
	}
	return (*T)(n.at)
}

// IsString reports whether Text can be used.
func (n Node) IsString() bool { return n.kind != 0 }

// Text returns the start of a string, or false for one whose halves have not been joined.
func (n Node) Text(limit int) (text string, flat bool) {
	switch n.kind {
	case kinds.imported:
		text = (*importedString)(n.at).s
	case kinds.rope:
		if joined := (*rope)(n.at); joined.asView() == nil && joined.right != nil {
			return "", false
		}
		fallthrough
	default:
		content, _ := TextOf(valueOf(n.kind, n.at))
		text = content.ASCII + string(utf16.Decode(content.Units[:min(limit, len(content.Units))]))
	}
	return text[:min(limit, len(text))], true
}

// HeldNames goes through the entries of the named properties of an object that goja implements.
// It makes none that is lazy.
func (g *Graph) HeldNames(object *goja.Object) iter.Seq2[unistring.String, goja.Value] {
	return func(yield func(unistring.String, goja.Value) bool) {
		held := g.heldLayout(implementationWords(object).kind, true)
		if !held.fitsInInterface || len(held.fields) == 0 || held.fields[0].kind != reflect.Pointer || g.roleOf(held.fields[0].element) != objectOfGoja {
			return
		}
		self := ordinaryPart(object)
		for name, entry := range self.values {
			if !yield(name, entry) {
				return
			}
		}
	}
}

// HeldElements returns the entries of an array that goja implements.
func HeldElements(object *goja.Object) []goja.Value {
	if array := objectOfKind[arrayObject](object, objectKinds.array); array != nil {
		return array.values
	}
	return nil
}

// Names goes through the variables that eval or another script can find, with their indexes.
func (s *Scope) Names() iter.Seq2[unistring.String, int] {
	return func(yield func(unistring.String, int) bool) {
		for name := range s.names {
			if index, _ := s.Lookup(name); !yield(name, index) {
				return
			}
		}
	}
}
