package objects

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// StringKeys appends the indexes and then the names: the enumerable ones, or all.
func (o *Object) StringKeys(all bool, list []Value) []Value {
	indexes := o.indexed().indexes(func(entry Value) bool { return all || IsEnumerable(entry) })
	list = slices.Grow(list, len(indexes)+o.shape.count)
	for _, index := range indexes {
		list = append(list, IndexKey(int64(index)).Value())
	}
	return o.NamedKeys(all, list)
}

// NamedKeys is StringKeys without the indexes.
func (o *Object) NamedKeys(all bool, list []Value) []Value {
	if all && o.shape.family == gojaabi.ArrayFamily {
		list = append(list, lengthKey.Value())
	}
	for i := range o.shape.count {
		if key := &o.shape.table.keys[i]; key.symbol == nil && (all || o.isEnumerableSlot(i)) {
			list = append(list, o.shape.table.valueAt(i))
		}
	}
	return list
}

// Symbols appends the keys that are symbols.
func (o *Object) Symbols(all bool, list []Value) []Value {
	for i, key := range o.shape.table.keys[:o.shape.count] {
		if key.symbol != nil && key.symbol != deletedKey && (all || o.isEnumerableSlot(i)) {
			list = append(list, key.symbol)
		}
	}
	return list
}

func (o *Object) isEnumerableSlot(index int) bool {
	return index < len(o.slots) && IsEnumerable(o.slots[index]) // A function starts with none that is.
}

// hasEnumerableKey is about strings, and may be true when there is none.
func (o *Object) hasEnumerableKey() bool {
	if o.HasElements() {
		return true
	}
	if o.shape.allHidden {
		return false
	}
	for i := range o.shape.count {
		if o.shape.table.keys[i].symbol == nil && o.isEnumerableSlot(i) {
			return true
		}
	}
	o.shape.allHidden = o.shape.dictionary
	return false
}

// DataAt gives nil unless the object's property at a position has that key, and is plain data. o may be nil.
func (o *Object) DataAt(position int, key Key) Value {
	if o == nil || o.shape.dictionary || position >= len(o.slots) || o.shape.table.keys[position].key() != key || gojaabi.IsDescriptor(o.slots[position]) {
		return nil
	}
	return o.slots[position]
}

// PairedData returns the values of two objects' named properties, if they have the same names
// in the same order, and only plain data under them. The lists are good until any script runs.
func PairedData(a, b *goja.Object) (first, second []Value, ok bool) {
	x, y := Of(a), Of(b)
	if x == nil || y == nil || x.shape != y.shape || !x.holdsOnlyData() || !y.holdsOnlyData() {
		return nil, nil, false
	}
	return x.slots, y.slots, true
}

// holdsOnlyData disregards the elements of an array.
func (o *Object) holdsOnlyData() bool {
	if o.asArray() != nil {
		return o.shape.count == 0
	}
	return Plain(o.Value()) == o && o.hasSimpleOrder(true) && !slices.ContainsFunc(o.slots, gojaabi.IsDescriptor)
}

// An Entries goes through the enumerable own properties that an object had at first, leaving
// out any that it has lost by the time that they are reached. It works for any object.
type Entries struct {
	object *goja.Object
	own    *Object
	shape  *Shape  // While the object has it, the keys are its.
	keys   []Value // Otherwise, these.
	next   int

	withSymbols bool
}

// EntriesOf starts to go through an object's properties.
func EntriesOf(object *goja.Object, withSymbols bool) Entries {
	entries := Entries{object: object, own: Of(object), withSymbols: withSymbols}
	if entries.own == nil {
		entries.own = RealmOf(object).Adopt(object) // goja takes quadratic time to order indexes.
	}
	switch o := entries.own; {
	case o != nil && o.hasSimpleOrder(withSymbols):
		entries.shape = o.shape
	case withSymbols:
		entries.keys = gojaabi.ImplementationOf(object).Keys(true, nil)
	default:
		entries.keys = gojaabi.ImplementationOf(object).StringKeys(true, nil)
	}
	return entries
}

// hasSimpleOrder reports whether the object's keys are those of a shared shape, in its order.
func (o *Object) hasSimpleOrder(withSymbols bool) bool {
	holdsSymbol := func(key tableKey) bool { return key.symbol != nil }
	return o.shape.family == gojaabi.PlainFamily && !o.shape.dictionary && !o.HasElements() &&
		!(withSymbols && slices.ContainsFunc(o.shape.table.keys[:o.shape.count], holdsSymbol))
}

// Next returns a key, as a string or symbol, and its entry. Both are nil at the end.
func (e *Entries) Next() (key, entry Value) {
	for e.shape != nil && e.next < e.shape.count {
		place := &e.shape.table.keys[e.next]
		switch {
		case place.symbol != nil:
			entry = nil
		case e.own.shape == e.shape:
			entry = e.own.slots[e.next]
		default:
			entry = e.own.Own(place.key())
		}
		e.next++
		if IsEnumerable(entry) {
			return e.shape.table.valueAt(e.next - 1), entry
		}
	}
	for e.shape == nil && e.next < len(e.keys) {
		key = e.keys[e.next]
		e.next++
		if e.own != nil && !e.own.mayBeEnumerable(KeyOf(key)) {
			continue
		}
		entry = KeyOf(key).Own(e.object)
		if IsEnumerable(entry) {
			return key, entry
		}
	}
	return nil, nil
}

// mayBeEnumerable spares a hidden lazy property from being made.
func (o *Object) mayBeEnumerable(key Key) bool {
	if key.IsIndex() {
		return true
	}
	index := o.shape.find(key)
	return index >= 0 && o.isEnumerableSlot(index)
}

// Value reads the property that Next has returned.
func (e *Entries) Value(key, entry Value) Value {
	if e.own == nil { // A proxy must see the read.
		return gojaabi.OrUndefined(KeyOf(key).Get(e.object, nil))
	}
	return ValueOf(entry, e.object)
}

// Size is about how many there are.
func (e *Entries) Size() int {
	if e.shape != nil {
		return e.shape.count
	}
	return len(e.keys)
}

// CopyFrom is `...source` in an object literal.
func (o *Object) CopyFrom(source Value) {
	if gojaabi.IsNullish(source) || o.cloneFrom(Plain(source)) {
		return
	}
	entries := EntriesOf(source.ToObject(o.shape.realm.VM), true)
	for key, entry := entries.Next(); key != nil; key, entry = entries.Next() {
		o.Put(KeyOf(key), entries.Value(key, entry))
	}
}

// RestOf makes the object of `...rest` in a pattern.
func (r *Realm) RestOf(source *gojaabi.PatternSource) *goja.Object {
	entries := EntriesOf(source.Wrapped.ToObject(r.VM), true)
	if entries.own == nil { // A proxy must not be asked about the other keys.
		entries.keys = slices.DeleteFunc(entries.keys, func(key Value) bool { return wasRead(source, KeyOf(key)) })
	}
	rest := r.NewInstance(r.ObjectPrototype.Value(), entries.Size())
	for key, entry := entries.Next(); key != nil; key, entry = entries.Next() {
		if !wasRead(source, KeyOf(key)) {
			rest.Put(KeyOf(key), entries.Value(key, entry))
		}
	}
	return rest.Value()
}

func wasRead(source *gojaabi.PatternSource, key Key) bool {
	if key.IsIndex() {
		key.name = unistring.String(key.String())
	}
	return source.WasRead(key.name, key.symbol)
}

// cloneFrom gives an empty object the shape of one that has only plain data, if it can.
func (o *Object) cloneFrom(source *Object) bool {
	if source == nil || o.shape != o.shape.realm.shapes.object || source.shape.class != o.shape.class || source.Realm() != o.Realm() {
		return false
	}
	if source.shape.dictionary || !source.shape.extensible || source.HasElements() || slices.ContainsFunc(source.slots, gojaabi.IsDescriptor) {
		return false
	}
	o.shape, o.slots = source.shape, append(o.slots, source.slots...)
	return true
}

// Assign is Object.assign for one source.
func (r *Realm) Assign(target *goja.Object, source Value) {
	if gojaabi.IsNullish(source) {
		return
	}
	plain := Plain(target)
	entries := EntriesOf(source.ToObject(r.VM), true)
	for key, entry := entries.Next(); key != nil; key, entry = entries.Next() {
		if plain != nil {
			plain.SetComputed(KeyOf(key), entries.Value(key, entry), true)
		} else {
			KeyOf(key).Set(target, entries.Value(key, entry), true)
		}
	}
}

// A ForIn is the cursor of a for…in loop.
type ForIn struct {
	own       Entries
	inherited []inheritedKey
}

type inheritedKey struct {
	holder *goja.Object
	key    Value
}

// NewForIn starts a loop over any value.
func (r *Realm) NewForIn(value Value) *ForIn {
	if gojaabi.IsNullish(value) {
		return new(ForIn)
	}
	object := value.ToObject(r.VM)
	loop := &ForIn{own: EntriesOf(object, false)}
	if o := loop.own.own; o == nil || r.mayInheritKeys(o) {
		loop.findInherited(r, object)
	}
	return loop
}

func (r *Realm) mayInheritKeys(o *Object) bool {
	for o.prototype != nil {
		o = r.Adopt(o.prototype)
		if o == nil || o.hasEnumerableKey() {
			return true
		}
	}
	return false
}

func (loop *ForIn) findInherited(r *Realm, object *goja.Object) {
	const maxProxies = 100_000 // A getPrototypeOf trap can make the chain endless.

	seen := map[Key]bool{}
	own := loop.own.keys
	if loop.own.shape != nil {
		own = loop.own.own.StringKeys(true, nil)
	}
	for _, key := range own {
		seen[KeyOf(key)] = true
	}

	depth := 0
	for link := object.Prototype(); link != nil; link = link.Prototype() {
		depth++
		if depth == maxProxies {
			panic(r.StackOverflow())
		}
		holder := Of(link)
		for _, key := range gojaabi.ImplementationOf(link).StringKeys(true, nil) {
			if !seen[KeyOf(key)] && (holder == nil || holder.mayBeEnumerable(KeyOf(key))) {
				loop.inherited = append(loop.inherited, inheritedKey{link, key})
			}
			seen[KeyOf(key)] = true
		}
	}
}

// Next returns nil at the end.
func (loop *ForIn) Next() Value {
	if key, _ := loop.own.Next(); key != nil {
		return key
	}
	for len(loop.inherited) > 0 {
		next := loop.inherited[0]
		loop.inherited = loop.inherited[1:]
		if IsEnumerable(KeyOf(next.key).Own(next.holder)) {
			return next.key
		}
	}
	return nil
}
