package objects

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Shape is the named keys of an object, in order. The value for each is in the slot with its index.
//
// A shared shape never changes: adding a key moves an object to a child of its shape. An object
// with many keys, or one that loses a key or serves as a prototype, is a dictionary instead. Its
// shape is its own and is changed in place, after being replaced if a cache remembers it.
type Shape struct {
	realm *Realm
	table *keyTable
	count int // How much of the table is this shape's.
	id    uint32

	family     gojaabi.Family
	extensible bool
	dictionary bool
	remembered bool // By a cache.
	watched    bool // Caches rely on the object as a prototype.
	allHidden  bool // A dictionary is known to have no enumerable name.
	outgrown   bool // An object of this shape has had to find room for more slots.
	class      string

	parent     *Shape
	firstChild *Shape
	children   map[Key]*Shape
	sealed     *Shape // The same, but not extensible.
	lent       *Value // The first of the slots that its objects may be borrowing. See Fields.
}

// A keyTable serves a shape and a line of its descendants, each of which sees a prefix of it.
type keyTable struct {
	keys    []tableKey
	names   map[unistring.String]int32 // These two are made once there are many keys.
	symbols map[*goja.Symbol]int32
	deleted int

	isShared bool // By runtimes, so nothing may write to it.
}

type tableKey struct {
	name   unistring.String
	symbol *goja.Symbol
	value  Value // The name as a string, once that has been wanted.
}

const (
	fewKeys = 8 // So many are quicker to compare than one is to hash.

	// An object becomes a dictionary past the first of these, or past the second if its keys are
	// computed. Those are often data, which no other object will share.
	maxSharedKeys, maxComputedKeys = 128, 32

	// maxBranches bounds the shapes that a realm keeps for objects yet to come.
	maxBranches = 1 << 14
)

// deletedKey marks a place in a dictionary's table until that is compacted.
var deletedKey = goja.NewSymbol("deleted")

func (k *tableKey) key() Key { return Key{name: k.name, symbol: k.symbol} }

// valueAt returns a key as a script sees it.
func (t *keyTable) valueAt(index int) Value {
	k := &t.keys[index]
	switch {
	case k.value != nil:
	case t.isShared:
		return k.key().Value()
	default:
		k.value = k.key().Value()
	}
	return k.value
}

// find returns the index of a key, or -1.
func (s *Shape) find(key Key) int {
	if s.count > fewKeys {
		return s.findAmongMany(key)
	}
	keys := s.table.keys[:s.count]
	for i := range keys {
		if keys[i].name == key.name && keys[i].symbol == key.symbol {
			return i
		}
	}
	return -1
}

func (s *Shape) findAmongMany(key Key) int {
	t := s.table
	if t.names == nil {
		t.index()
	}

	var index int32
	var found bool
	if key.symbol == nil {
		index, found = t.names[key.name]
	} else {
		index, found = t.symbols[key.symbol]
	}
	if !found || int(index) >= s.count {
		return -1
	}
	return int(index)
}

func (t *keyTable) index() {
	t.names = make(map[unistring.String]int32, len(t.keys))
	for i := range t.keys {
		t.enter(i)
	}
}

func (t *keyTable) enter(index int) {
	switch key := &t.keys[index]; key.symbol {
	case nil:
		t.names[key.name] = int32(index)
	case deletedKey:
	default:
		if t.symbols == nil {
			t.symbols = map[*goja.Symbol]int32{}
		}
		t.symbols[key.symbol] = int32(index)
	}
}

func (t *keyTable) add(key Key) {
	t.keys = append(t.keys, tableKey{name: key.name, symbol: key.symbol})
	if t.names != nil {
		t.enter(len(t.keys) - 1)
	}
}

func (t *keyTable) remove(index int) {
	if key := &t.keys[index]; key.symbol == nil {
		delete(t.names, key.name)
	} else {
		delete(t.symbols, key.symbol)
	}
	t.keys[index] = tableKey{symbol: deletedKey}
	t.deleted++
}

func (s *Shape) copyOfTable(room int) *keyTable {
	return &keyTable{keys: append(make([]tableKey, 0, s.count+room), s.table.keys[:s.count]...)}
}

// ownTable comes before a change to the keys of a dictionary.
func (s *Shape) ownTable() *keyTable {
	if s.table.isShared {
		s.table = s.copyOfTable(DefaultRoom)
	}
	return s.table
}

// derive returns a shape like s, that nothing refers to yet.
func (s *Shape) derive() *Shape {
	s.realm.shapes.made++
	return &Shape{
		realm: s.realm, table: s.table, count: s.count, id: s.realm.shapes.made,
		family: s.family, class: s.class, extensible: s.extensible, dictionary: s.dictionary, watched: s.watched, lent: s.lent,
	}
}

// knownChild returns nil unless some object has gone from s to a shape with one more key.
func (s *Shape) knownChild(key Key) *Shape {
	if first := s.firstChild; first != nil {
		if added := &first.table.keys[s.count]; added.name == key.name && added.symbol == key.symbol {
			return first
		}
	}
	if s.children == nil {
		return nil
	}
	return s.children[key]
}

// child is for a shared shape that lacks key.
func (s *Shape) child(key Key) *Shape {
	if known := s.knownChild(key); known != nil {
		return known
	}
	s.realm.shapes.noteBranch(s)

	key.name = unistring.String(strings.Clone(string(key.name))) // It may be part of a long string.
	child := s.derive()
	if len(s.table.keys) > s.count {
		child.table = s.copyOfTable(1)
	}
	child.table.add(key)
	child.count++
	child.parent = s

	switch {
	case s.firstChild == nil:
		s.firstChild = child
	case s.children == nil:
		s.children = map[Key]*Shape{key: child}
	default:
		s.children[key] = child
	}
	return child
}

// A shapeTree is the shared shapes of a realm.
type shapeTree struct {
	object, array, arguments, iteratorResult *Shape
	bareFunction, function, constructor      *Shape

	branches []*Shape // Has a shape once for each of its children.
	made     uint32
}

func (t *shapeTree) init(r *Realm) {
	root := func(family gojaabi.Family, class string, keys ...Key) *Shape {
		shape := (&Shape{realm: r, table: new(keyTable), family: family, class: class, extensible: true}).derive()
		for _, key := range keys {
			shape = shape.child(key)
		}
		return shape
	}
	t.object = root(gojaabi.PlainFamily, "Object")
	t.array = root(gojaabi.ArrayFamily, "Array")
	t.iteratorResult = t.object.child(NameKey("value")).child(NameKey("done"))
	t.bareFunction = root(gojaabi.FunctionFamily, "Function")
	t.function = t.bareFunction.child(lengthKey).child(NameKey("name"))
	t.constructor = t.function.child(prototypeKey)
	t.arguments = root(gojaabi.PlainFamily, "Arguments", lengthKey, NameKey("callee"), SymbolKey(goja.SymIterator))
}

var lengthKey, prototypeKey = NameKey("length"), NameKey("prototype")

// noteBranch cuts the whole tree apart when it has grown too large. Shapes that are in use go on working.
func (t *shapeTree) noteBranch(parent *Shape) {
	if len(t.branches) == maxBranches {
		for _, shape := range t.branches {
			shape.firstChild, shape.children = nil, nil
		}
		t.branches = nil
	}
	t.branches = append(t.branches, parent)
}

// ShapeOf returns the shape of an object literal, or nil if its names repeat, are indexes or are too many.
func (r *Realm) ShapeOf(names []unistring.String) *Shape {
	shape := r.shapes.object
	for _, name := range names {
		key := NameKey(name)
		if key.IsIndex() || shape.find(key) >= 0 || shape.count == maxSharedKeys {
			return nil
		}
		shape = shape.child(key)
	}
	return shape
}

// room is how many slots to allocate for an object that starts with this shape.
func (s *Shape) room() int {
	if s.outgrown {
		return s.count + DefaultRoom
	}
	return s.count
}

// makeDictionary gives the object a shape of its own that no cache remembers.
func (o *Object) makeDictionary() *Shape {
	if shape := o.shape; !shape.dictionary || shape.remembered {
		o.shape = shape.derive()
		if !shape.dictionary {
			o.shape.dictionary, o.shape.table = true, shape.copyOfTable(1)
		}
	}
	return o.shape
}

// addSlot adds a named key that the object lacks. limit is the size at which it becomes a dictionary.
func (o *Object) addSlot(key Key, entry Value, limit int) {
	o.makeSlots()
	child := o.shape.knownChild(key)
	switch {
	case child != nil:
		o.shape = child
	case !o.shape.dictionary && (o.shape.count < limit || o.shape.lent != nil && o.shape.count < maxSharedKeys):
		o.shape = o.shape.child(key)
	default:
		shape := o.makeDictionary()
		shape.ownTable().add(key)
		shape.count++
		o.changed(key)
	}
	o.appendSlot(entry)
}

func (o *Object) appendSlot(entry Value) {
	if len(o.slots) == cap(o.slots) {
		o.growSlots()
	}
	o.slots = append(o.slots, entry)
}

func (o *Object) growSlots() {
	if parent := o.shape.parent; parent != nil {
		parent.outgrown = true
	}
	old, isBorrowed := o.slots, o.borrowsSlots()
	expected := min(len(o.shape.table.keys)-len(old), 4+len(old)) // Others of this shape have gone on to so many more.
	o.slots = slices.Grow(old, max(4, len(old)/2, expected))
	if !isBorrowed {
		clear(old) // It may be part of the object's own allocation.
	}
}

func (o *Object) removeSlot(index int) {
	o.ownSlots()
	key := o.shape.table.keys[index].key()
	o.slots[index] = nil
	if parent := o.shape.parent; parent != nil && index == parent.count && parent.extensible == o.shape.extensible {
		o.shape, o.slots = parent, o.slots[:index]
		return
	}

	shape := o.makeDictionary()
	shape.ownTable().remove(index)
	o.changed(key)
	if shape.table.deleted > fewKeys && shape.table.deleted > shape.count/2 {
		o.compact()
	}
}

func (o *Object) compact() {
	live := o.shape.count - o.shape.table.deleted
	table, slots := &keyTable{keys: make([]tableKey, 0, live)}, make([]Value, 0, live)
	for i, entry := range o.slots {
		if entry != nil {
			table.keys, slots = append(table.keys, o.shape.table.keys[i]), append(slots, entry)
		}
	}
	clear(o.slots)
	o.shape.table, o.shape.count, o.slots = table, live, slots
	o.changedEverything()
}

// replace stores a new value in a property's slot or descriptor.
func (o *Object) replace(key Key, place *Value, value Value) {
	if o.shape.watched && IsCallable(*place) {
		o.changed(key)
	}
	*place = value
}

// changed follows any change to a property but that of a value which is no method.
func (o *Object) changed(key Key) {
	o.shape.allHidden = false
	if o.shape.watched {
		o.shape.realm.versions[key.group()]++
	}
}

func (o *Object) changedEverything() {
	if o.shape.watched {
		for group := range o.shape.realm.versions {
			o.shape.realm.versions[group]++
		}
	}
}
