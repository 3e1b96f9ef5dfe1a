package objects

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// An Object is an ordinary object. Other kinds embed one.
//
// What it holds for a property is an entry: plain data, or a descriptor if the property is an
// accessor or has attributes.
type Object struct {
	gojaabi.Handle // It must come first.
	shape          *Shape
	prototype      *goja.Object
	slots          []Value // Nil in a function, until one of its properties is used.
	rare           *rareParts
}

// rareParts is what few objects have.
type rareParts struct {
	elements *elements // Unless the object is an Array, which has them in itself.
	hidden   *HiddenState
	private  *privateMembers
	weak     *weakEntries
}

func (o *Object) rareParts() *rareParts {
	if o.rare == nil {
		o.rare = new(rareParts)
	}
	return o.rare
}

// Realm returns the realm that the object belongs to.
func (o *Object) Realm() *Realm { return o.shape.realm }

// Plain returns nil unless value is an object of ours, and of no special kind.
func Plain(value Value) *Object {
	if object, ok := value.(*goja.Object); ok {
		plain, _ := gojaabi.ImplementationOf(object).(*Object)
		return plain
	}
	return nil
}

// As returns the implementation of value, if that is a *T.
func As[T any, P interface {
	*T
	gojaabi.Implementation
}](value Value) *T {
	if object, ok := value.(*goja.Object); ok {
		self, _ := gojaabi.ImplementationOf(object).(P)
		return self
	}
	return nil
}

// Of returns the ordinary part of any object of ours, and nil for one of goja's.
func Of(object *goja.Object) *Object { return gojaabi.Embedder[Object](object) }

type withSlots[Storage any] struct {
	Object
	storage Storage
}

// allocate makes an object that has room for some slots, in one allocation if they are few.
func allocate(room int) *Object {
	switch {
	case room <= 1:
		block := new(withSlots[[1]Value])
		block.slots = block.storage[:0]
		return &block.Object
	case room == 2:
		block := new(withSlots[[2]Value])
		block.slots = block.storage[:0]
		return &block.Object
	case room == 3:
		block := new(withSlots[[3]Value])
		block.slots = block.storage[:0]
		return &block.Object
	case room <= 5:
		block := new(withSlots[[5]Value])
		block.slots = block.storage[:0]
		return &block.Object
	case room <= 8:
		block := new(withSlots[[8]Value])
		block.slots = block.storage[:0]
		return &block.Object
	case room <= 13:
		block := new(withSlots[[13]Value])
		block.slots = block.storage[:0]
		return &block.Object
	}
	return &Object{slots: make([]Value, 0, room)}
}

// DefaultRoom is for an object of which nothing is known.
const DefaultRoom = 3

// NewObject is `{}`.
func (r *Realm) NewObject() *Object { return r.NewInstance(r.ObjectPrototype.Value(), DefaultRoom) }

// NewInstance makes an empty object that has room for so many properties. prototype may be nil.
func (r *Realm) NewInstance(prototype *goja.Object, room int) *Object {
	o := allocate(room)
	o.shape, o.prototype = r.shapes.object, prototype
	o.Bind(r.VM, o)
	return o
}

// NewLiteral makes an object from a result of ShapeOf. The caller must fill every slot before a script can see it.
func (r *Realm) NewLiteral(shape *Shape) (object *goja.Object, slots []Value) {
	o := allocate(shape.room())
	o.shape, o.prototype, o.slots = shape, r.ObjectPrototype.Value(), o.slots[:shape.count]
	return o.Bind(r.VM, o), o.slots
}

// Init makes o a new, empty object. self is what embeds it.
func (o *Object) Init(r *Realm, self gojaabi.Implementation, prototype *goja.Object) *goja.Object {
	o.shape, o.prototype = r.shapes.object, prototype
	return o.Bind(r.VM, self)
}

// Room is how many slots an object like this one is likely to need.
func (o *Object) Room() int { return min(o.shape.room(), maxSharedKeys) }

// ValueOf returns the value of an entry, which for an accessor is what its getter gives.
func ValueOf(entry, receiver Value) Value {
	d := gojaabi.DescriptorOf(entry)
	switch {
	case d == nil:
		return entry
	case d.GetterFunc != nil:
		return Invoke(d.GetterFunc, receiver)
	}
	return gojaabi.OrUndefined(d.Value)
}

// IsEnumerable is false for a nil entry.
func IsEnumerable(entry Value) bool {
	if d := gojaabi.DescriptorOf(entry); d != nil {
		return d.Enumerable
	}
	if lazy, isLazy := entry.(*lazyEntry); isLazy {
		return lazy.enumerable
	}
	return entry != nil
}

// Own returns the entry for a key, or nil.
func (o *Object) Own(key Key) Value {
	if key.IsIndex() {
		return o.indexed().at(key.index())
	}
	if index := o.shape.find(key); index >= 0 {
		return o.entry(index)
	}
	if array := o.asArrayLength(key); array != nil {
		return array.lengthDescriptor().Entry()
	}
	return nil
}

// OwnData returns the value of an own data property, or nil. It runs no script.
func (o *Object) OwnData(key Key) Value { return gojaabi.DataOf(o.Own(key)) }

// HasOwn makes no lazy property.
func (o *Object) HasOwn(key Key) bool {
	if key.IsIndex() {
		return o.indexed().at(key.index()) != nil
	}
	return o.shape.find(key) >= 0 || o.asArrayLength(key) != nil
}

// Get gives nil for a missing property. A nil receiver is the object itself.
func (o *Object) Get(key Key, receiver Value) Value {
	if receiver == nil {
		receiver = o.Value()
	}
	o.shape.realm.NoteAccess()
	if entry := o.Own(key); entry != nil {
		return ValueOf(entry, receiver)
	}
	if o.prototype == nil {
		return nil
	}
	return key.Get(o.prototype, receiver)
}

// Has is the `in` operator.
func (o *Object) Has(key Key) bool {
	o.shape.realm.NoteAccess()
	return o.HasOwn(key) || o.prototype != nil && key.In(o.prototype)
}

// Put stores plain data, whatever the object or its prototype has under that key.
// It is for an object that is being built.
func (o *Object) Put(key Key, value Value) {
	if child := o.shape.knownChild(key); child != nil && !key.IsIndex() && len(o.slots) == o.shape.count {
		o.shape = child
		o.appendSlot(value)
		return
	}
	o.store(key, value)
}

// Expects reports whether objects like this one have gained a key before. Put then keeps no memory of the key's.
func (o *Object) Expects(key Key) bool { return !key.IsIndex() && o.shape.knownChild(key) != nil }

// PutHidden stores a property with the attributes of a built-in method.
func (o *Object) PutHidden(key Key, value Value) { o.store(key, Hidden(value)) }

// Hidden returns the entry of a property that is writable and configurable, but not enumerable.
func Hidden(value Value) Value {
	return (&gojaabi.Descriptor{Value: value, Writable: true, Configurable: true}).Entry()
}

// PutGetter stores a configurable accessor that is not enumerable.
func (o *Object) PutGetter(key Key, getter *goja.Object) {
	o.store(key, (&gojaabi.Descriptor{Accessor: true, GetterFunc: getter, Configurable: true}).Entry())
}

// store adds or replaces an entry, with no checks.
func (o *Object) store(key Key, entry Value) {
	if key.IsIndex() {
		o.storeElement(key.index(), entry)
		return
	}
	index := o.shape.find(key)
	if index < 0 {
		o.addSlot(key, entry, maxComputedKeys)
		return
	}
	o.ownSlots()
	o.slots[index] = entry
	o.changed(key)
}

// Set is an assignment.
func (o *Object) Set(key Key, value Value, throw bool) bool {
	if key.IsIndex() {
		if indexed := o.indexed(); indexed.holdsPlainData(key.index()) {
			indexed.dense[key.index()] = value
			return true
		}
	} else if index := o.shape.find(key); index >= 0 {
		if o.isUnmade(index) {
			o.forgoLazy(key)
		}
		if !gojaabi.IsDescriptor(o.entry(index)) {
			o.replace(key, &o.slots[index], value)
			return true
		}
	}

	entry := o.Own(key)
	if entry == nil {
		done, handled := o.setThroughPrototype(key, value, o.Value(), throw)
		if handled {
			return done
		}
		if !o.canAdd(key) {
			return o.refuse(throw, "Cannot add property %s, object is not extensible", key)
		}
		o.store(key, value)
		return true
	}

	done, handled := o.setThroughEntry(key, entry, value, o.Value(), throw)
	if handled {
		return done
	}
	if array := o.asArrayLength(key); array != nil {
		return array.setLength(value, throw)
	}
	if d := gojaabi.DescriptorOf(entry); d != nil {
		o.replace(key, &d.Value, value)
	} else {
		o.store(key, value)
	}
	return true
}

// setThrough handles an assignment to an object that inherits from this one, if that meets a setter or is refused.
func (o *Object) setThrough(key Key, value, receiver Value, throw bool) (done, handled bool) {
	if entry := o.Own(key); entry != nil {
		return o.setThroughEntry(key, entry, value, receiver, throw)
	}
	return o.setThroughPrototype(key, value, receiver, throw)
}

func (o *Object) setThroughPrototype(key Key, value, receiver Value, throw bool) (done, handled bool) {
	if o.prototype == nil {
		return false, false
	}
	o.shape.realm.NoteAccess()
	if gojaabi.Identical(receiver, o.prototype) { // goja's objects would pass a symbol on to their own prototypes.
		return key.Set(o.prototype, value, throw), true
	}
	return key.SetThrough(o.prototype, value, receiver, throw)
}

func (o *Object) setThroughEntry(key Key, entry, value, receiver Value, throw bool) (done, handled bool) {
	d := gojaabi.DescriptorOf(entry)
	switch {
	case d == nil || d.Writable && !d.Accessor:
		return false, false
	case d.SetterFunc != nil:
		Invoke(d.SetterFunc, receiver, value)
		return true, true
	case !throw:
		return false, true
	case d.Accessor:
		return o.refuse(throw, "Cannot set property %s of %s which has only a getter", key, Describe(receiver)), true
	}
	return o.refuse(throw, "Cannot assign to read only property '%s' of %s '%s'", key, TypeOf(receiver), Describe(receiver)), true
}

func (o *Object) canAdd(key Key) bool {
	if array := o.asArray(); array != nil && key.IsIndex() && array.fixedLength && key.index() >= array.length {
		return false
	}
	return o.shape.extensible
}

// Delete is the delete operator.
func (o *Object) Delete(key Key, throw bool) bool {
	if !o.HasOwn(key) {
		return true
	}
	o.forgoLazy(key)
	if d := gojaabi.DescriptorOf(o.Own(key)); d != nil && !d.Configurable {
		return throw && o.refuse(throw, "Cannot delete property '%s' of %s", key, Describe(o.Value()))
	}
	if key.IsIndex() {
		o.indexed().remove(key.index())
	} else {
		o.removeSlot(o.shape.find(key))
	}
	return true
}

// refuse throws a TypeError, or returns false.
func (o *Object) refuse(throw bool, format string, args ...any) bool {
	if throw {
		panic(o.shape.realm.NewError(TypeError, format, args...))
	}
	return false
}

// Proto returns the prototype, or nil.
func (o *Object) Proto() *goja.Object { return o.prototype }

// SetProto is [[SetPrototypeOf]].
func (o *Object) SetProto(prototype *goja.Object, throw bool) bool {
	switch {
	case prototype == o.prototype:
		return true
	case o == o.shape.realm.ObjectPrototype:
		return o.refuse(throw, "Immutable prototype object 'Object.prototype' cannot have their prototype set")
	case !o.shape.extensible:
		return o.refuse(throw, "%s is not extensible", Describe(o.Value()))
	}
	for link := prototype; link != nil && !IsProxy(link); link = link.Prototype() {
		if link == o.Value() {
			return o.refuse(throw, "Cyclic __proto__ value")
		}
	}
	o.prototype = prototype
	o.changedEverything()
	return true
}

// IsExtensible is [[IsExtensible]].
func (o *Object) IsExtensible() bool { return o.shape.extensible }

// PreventExtensions is [[PreventExtensions]].
func (o *Object) PreventExtensions(bool) bool {
	switch shape := o.shape; {
	case !shape.extensible:
	case shape.dictionary:
		o.makeDictionary().extensible = false
	default:
		if shape.sealed == nil {
			shape.sealed = shape.derive()
			shape.sealed.extensible = false
		}
		o.shape = shape.sealed
	}
	if array := o.asArray(); array != nil {
		array.special = true
	}
	return true
}
