package heap

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
)

// A Snapshot is the graph of a runtime's memory at one moment. It holds none of that memory, so any
// goroutine may use it.
type Snapshot struct {
	nodes []node
	// edges has those of the first node, then those of the second, and so on.
	edges   []edge
	strings []string
}

type node struct {
	size            int64
	name, id, edges uint32
	kind            nodeKind
}

// An edge's name is an index in strings, or that of an element.
type edge struct {
	name, to uint32
	kind     edgeKind
}

// A History gives an object the same id in each of one runtime's snapshots, so that they can be compared.
// An object that has taken the address of one in the last snapshot passes for it.
type History struct {
	known  []identified // In the order of their identities.
	lastID uint32
}

type identified struct {
	identity [2]uintptr
	id       uint32
}

func compareIdentities(a identified, b [2]uintptr) int {
	return cmp.Or(cmp.Compare(a.identity[0], b[0]), cmp.Compare(a.identity[1], b[1]))
}

// parts are the structs that count towards whatever points at them.
var parts = []string{
	"goja.valueProperty", "goja.weakMapRefs", "goja.weakMapRefsValue", "goja.valueBigInt", "gojaabi.PrivateElements",
	"objects.rareParts", "objects.elements", "objects.extraElements", "objects.lazyEntry", "objects.keyTable",
}

// A builder numbers nodes as it meets them, and expands them in that order.
type builder struct {
	Snapshot
	graph *gojaabi.Graph

	found   []gojaabi.Node
	indexes map[[2]uintptr]uint32 // By identity, which the collector need not scan.
	// referrers has, for each node, the last one to gain an edge to it.
	referrers []uint32
	current   uint32

	stringIndexes map[string]uint32
	classNames    map[*goja.Object]string // By prototype.

	// The edges of slots are named last, once all the code that uses them has been seen.
	captures  interpreter.Captures
	slotNames map[interpreter.Slot]string
	slotEdges []slotEdge
}

type slotEdge struct {
	interpreter.Slot
	edge int
}

// The first nodes stand for no memory.
const rootNode, gcRootsNode, syntheticNodes = 0, 1, 2

// Take takes a snapshot, with the arguments of [Size]. No script runs meanwhile.
func (h *History) Take(m *gojaabi.Machine, roots []any, global *goja.Object) *Snapshot {
	graph, rootNodes := layouts.NewGraph(m, roots, func(t reflect.Type) bool { return slices.Contains(parts, t.String()) })
	b := builder{
		graph: graph, indexes: map[[2]uintptr]uint32{}, stringIndexes: map[string]uint32{}, classNames: map[*goja.Object]string{},
		captures: interpreter.Captures{}, slotNames: map[interpreter.Slot]string{},
		found: make([]gojaabi.Node, syntheticNodes), referrers: make([]uint32, syntheticNodes),
	}
	b.intern("")
	b.nodes = []node{{kind: syntheticNode, edges: 1}, {kind: syntheticNode, name: b.intern("(GC roots)")}}
	b.edges = []edge{{kind: elementEdge, name: 1, to: gcRootsNode}}
	b.addValue(shortcutEdge, "global", global)
	b.current = gcRootsNode
	for i, root := range rootNodes {
		b.addEdge(elementEdge, uint32(i+1), root)
	}

	for b.current = syntheticNodes; int(b.current) < len(b.found); b.current++ {
		b.expand(b.found[b.current], global)
	}
	for _, slot := range b.slotEdges {
		name, known := b.slotNames[slot.Slot]
		if !known {
			name = "(slot " + strconv.Itoa(slot.Index) + ")"
		}
		b.edges[slot.edge].name = b.intern(name)
	}
	h.identify(&b)
	snapshot := b.Snapshot
	return &snapshot
}

// identify gives out odd numbers, which DevTools takes for those of JavaScript's heap.
func (h *History) identify(b *builder) {
	b.nodes[rootNode].id, b.nodes[gcRootsNode].id = 1, 3
	h.lastID = max(h.lastID, b.nodes[gcRootsNode].id)
	known := make([]identified, 0, len(b.found))
	for i := syntheticNodes; i < len(b.found); i++ {
		identity := b.found[i].Identity()
		if place, seen := slices.BinarySearchFunc(h.known, identity, compareIdentities); seen {
			b.nodes[i].id = h.known[place].id
		} else {
			h.lastID += 2
			b.nodes[i].id = h.lastID
		}
		known = append(known, identified{identity, b.nodes[i].id})
	}
	slices.SortFunc(known, func(a, b identified) int { return compareIdentities(a, b.identity) })
	h.known = known
}

// expand adds the edges that JavaScript has names for, and then any others that the walk finds.
func (b *builder) expand(found gojaabi.Node, global *goja.Object) {
	kind, name := b.describe(found)
	if object := gojaabi.NodeAs[goja.Object](found); object != nil {
		b.addProperties(object)
		if object == global {
			name = "global"
		}
	} else if scope := gojaabi.NodeAs[gojaabi.Scope](found); scope != nil {
		b.addVariables(scope)
	}
	size := b.graph.Expand(found, b.addField)
	described := &b.nodes[b.current]
	described.kind, described.name, described.size = kind, b.intern(name), size
}

func (b *builder) indexOf(found gojaabi.Node) uint32 {
	index, known := b.indexes[found.Identity()]
	if !known {
		index = uint32(len(b.found))
		b.indexes[found.Identity()] = index
		b.found, b.nodes, b.referrers = append(b.found, found), append(b.nodes, node{}), append(b.referrers, rootNode)
	}
	return index
}

func (b *builder) addEdge(kind edgeKind, name uint32, to gojaabi.Node) {
	index := b.indexOf(to)
	b.edges = append(b.edges, edge{name, index, kind})
	b.nodes[b.current].edges++
	b.referrers[index] = b.current
}

func (b *builder) addValue(kind edgeKind, name string, value goja.Value) {
	if to, ok := b.graph.NodeOf(value); ok {
		b.addEdge(kind, b.intern(name), to)
	}
}

func (b *builder) addField(field string, to gojaabi.Node) {
	if b.referrers[b.indexOf(to)] != b.current {
		kind, name := describeField(b.found[b.current], field)
		b.addEdge(kind, b.intern(name), to)
	}
}

func (b *builder) intern(text string) uint32 {
	index, known := b.stringIndexes[text]
	if !known {
		index = uint32(len(b.strings))
		b.stringIndexes[text], b.strings = index, append(b.strings, text)
	}
	return index
}
