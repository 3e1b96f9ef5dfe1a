package engine

import (
	"maps"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

func implementationOf(object *goja.Object) words { return (*objectHandle)(unsafe.Pointer(object)).self }

func objectOfKind[T any](value goja.Value, kind unsafe.Pointer) *T {
	if object, ok := value.(*goja.Object); ok && implementationOf(object).kind == kind {
		return (*T)(implementationOf(object).data)
	}
	return nil
}

// ordinaryPart is only for the objects that goja makes itself, and not for proxies.
func ordinaryPart(object *goja.Object) *ordinaryObject {
	return (*ordinaryObject)(implementationOf(object).data)
}

// methodOf returns a private method of an object, as a function of its receiver.
func methodOf[F any](self words, place uintptr) F {
	method := unsafe.Add(self.kind, place)
	return *(*F)(unsafe.Pointer(&method))
}

// getProperty is [[Get]] for a name. It gives nil if there is no such property.
func getProperty(object *goja.Object, name unistring.String, receiver goja.Value) goja.Value {
	self := implementationOf(object)
	// A typed array parses every name as a number. None starts with a small letter.
	if self.kind == kinds.typedArray && name != "" && 'a' <= name[0] && name[0] <= 'z' {
		if own := (*ordinaryObject)(self.data); len(own.values) == 0 && own.prototype != nil {
			if self = implementationOf(own.prototype); receiver == nil {
				receiver = object
			}
		}
	}
	return methodOf[func(unsafe.Pointer, unistring.String, goja.Value) goja.Value](self, places.getStr)(self.data, name, receiver)
}

// setProperty is [[Set]] for a name. Unlike goja's Set, it lets an exception pass.
func setProperty(object *goja.Object, name unistring.String, value goja.Value, strict bool) {
	self := implementationOf(object)
	methodOf[func(unsafe.Pointer, unistring.String, goja.Value, bool) bool](self, places.setOwnStr)(self.data, name, value, strict)
}

// A propertyTable is the named properties of an object, and their order. An entry
// is either plain data or a descriptor.
type propertyTable struct {
	entries map[unistring.String]goja.Value
	names   *[]unistring.String
}

func (o *ordinaryObject) table() propertyTable { return propertyTable{o.values, &o.propNames} }

// setTable is for an object that has no named properties.
func (o *ordinaryObject) setTable(names []unistring.String, entries map[unistring.String]goja.Value) {
	o.propNames, o.values = names, entries
}

func (o *ordinaryObject) addName(name unistring.String) {
	if names := o.propNames; cap(names) > len(names) && names[:cap(names)][cap(names)-1] == sharedMark {
		o.propNames = names[:len(names):len(names)]
	}
	o.propNames = append(o.propNames, name)
}

// canGrowFrom reports whether the object is extensible, and inherits from prototype or nothing.
func (o *ordinaryObject) canGrowFrom(prototype *goja.Object) bool {
	return o.extensible && (o.prototype == prototype || o.prototype == nil)
}

func (o *ordinaryObject) hasSymbols() bool { return o.symValues != nil }

// symbolEntry misses a symbol of a built-in until that has been read once.
func (o *ordinaryObject) symbolEntry(key *goja.Symbol) goja.Value {
	if o.symValues != nil {
		for entry := o.symValues.iterFirst; entry != nil; entry = entry.iterNext {
			if entry.key == key {
				return entry.value
			}
		}
	}
	return nil
}

// dataOf returns the value of an entry, or nil if it is an accessor.
func dataOf(entry goja.Value) goja.Value {
	if d := descriptorOf(entry); d != nil {
		return d.value
	}
	return entry
}

// getterIn returns the getter of an entry, or nil.
func getterIn(entry goja.Value) *goja.Object {
	if d := descriptorOf(entry); d != nil {
		return d.getterFunc
	}
	return nil
}

// hasIndexes reports whether any property is named by an array index.
func (o *ordinaryObject) hasIndexes() bool {
	if o.lastSortedPropLen < len(o.propNames) {
		o.val.Keys() // goja counts them when it sorts the names.
	}
	return o.idxPropCount > 0
}

func isEnumerable(entry goja.Value) bool {
	d := descriptorOf(entry)
	return d == nil || d.enumerable
}

// interceptReads makes reads of a hidden property of a built-in call get. It
// remains a data property, and redefining it removes get.
func interceptReads(object *goja.Object, name string, get *goja.Object) {
	defineHidden(object, name, object.Get(name)) // goja makes built-in properties on first use.
	descriptorOf(ordinaryPart(object).values[unistring.String(name)]).getterFunc = get
}

// sharedMark, just beyond the end of a list of names, tells goja to copy the list before changing it.
const sharedMark = " "

// sharedNames returns a list that many objects can have for their names.
func sharedNames(names ...unistring.String) []unistring.String {
	if len(names) == 0 {
		return nil // goja does not copy an empty list before iterating it, and clears the mark afterwards.
	}
	return append(append(make([]unistring.String, 0, len(names)+1), names...), sharedMark)[:len(names)]
}

// allocate makes an object and its implementation, which must start with an
// ordinaryObject, as one block of memory.
func allocate[T any](r *Realm, kind unsafe.Pointer, class string, prototype *goja.Object, names []unistring.String) (*goja.Object, *T) {
	block := new(struct {
		handle objectHandle
		self   T
	})
	self := (*ordinaryObject)(unsafe.Pointer(&block.self))
	self.propNames = names
	return block.handle.become(r.vm, kind, class, self, prototype), &block.self
}

// become makes h a new object, of a kind whose implementation starts with self.
func (h *objectHandle) become(vm *goja.Runtime, kind unsafe.Pointer, class string, self *ordinaryObject, prototype *goja.Object) *goja.Object {
	h.self, h.runtime = words{kind, unsafe.Pointer(self)}, vm
	self.class, self.val, self.prototype, self.extensible = class, (*goja.Object)(unsafe.Pointer(h)), prototype, true
	self.values = make(map[unistring.String]goja.Value, len(self.propNames))
	return self.val
}

// RuntimeOf returns the runtime that an object belongs to.
func RuntimeOf(object *goja.Object) *goja.Runtime {
	return (*objectHandle)(unsafe.Pointer(object)).runtime
}

// templateOf returns where a built-in keeps the functions that make its properties on first use.
func templateOf(object *goja.Object) **template {
	return fieldIn[*template](reflectObject(object), "tmpl")
}

func (t *template) clone() (*template, map[unistring.String]func(*goja.Runtime) goja.Value) {
	copied := *t
	copied.props = maps.Clone(t.props)
	return &copied, copied.props
}

// regExpInternals returns where a regular expression keeps its source text and
// its compiled matcher, which its clones share.
func regExpInternals(regExp *goja.Object) (*goja.String, **regexp2.Regexp) {
	self := reflectObject(regExp)
	return fieldIn[goja.String](self, "source"), &(*fieldIn[*regExpPattern](self, "pattern")).regexp2Wrapper.rx
}

// detachInput stops a clone from keeping its last input where its model holds on to it.
func detachInput(clone *goja.Object) {
	place := fieldIn[*regExpPattern](reflectObject(clone), "pattern")
	own := **place
	own.regexp2Wrapper, *place = &regExpMatcher{rx: own.regexp2Wrapper.rx}, &own
}
