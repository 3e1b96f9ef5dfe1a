package objects

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Adopt returns the ordinary part of an object, having first taken over from goja if that
// made it. It returns nil for a kind that only goja can implement, such as a proxy or a Map.
func (r *Realm) Adopt(object *goja.Object) *Object {
	if o := Of(object); o != nil {
		return o
	}
	if gojaabi.FamilyOf(object) == gojaabi.OtherFamily {
		return nil
	}
	return r.adoptParts(object)
}

// AdoptArray is Adopt for an array. It returns nil for any other value.
func (r *Realm) AdoptArray(value Value) *Array {
	if array := ArrayOf(value); array != nil {
		return array
	}
	if object, ok := value.(*goja.Object); ok && gojaabi.FamilyOf(object) == gojaabi.ArrayFamily {
		return r.adoptParts(object).asArray()
	}
	return nil
}

func (r *Realm) adoptParts(object *goja.Object) *Object {
	if gojaabi.RuntimeOf(object) != r.VM {
		return RealmOf(object).adoptParts(object)
	}
	parts := gojaabi.Dismantle(object)
	o, self := r.newForParts(&parts)
	o.prototype = parts.Prototype
	o.TakeOver(object, self)

	if parts.Class != o.shape.class {
		o.makeDictionary().class = parts.Class
	}
	if template := parts.Template(); template != nil {
		o.takeBlueprint(blueprintOf(template, parts.Family), &parts)
	} else {
		o.takeProperties(&parts)
	}
	for brand, members := range parts.Private {
		o.rareParts().private = &privateMembers{brand, *members, o.rareParts().private}
	}
	if !parts.Extensible {
		o.PreventExtensions(true)
	}
	return o
}

func (o *Object) takeProperties(parts *gojaabi.Parts) {
	if parts.IsBuiltIn() {
		o.Reserve(parts.NameCount() + 1) // No other object would share its shapes.
	}
	for name, entry := range parts.Names() {
		switch key := NameKey(name); {
		case o.asArrayLength(key) != nil:
		case entry == nil:
			o.makeDictionary()
			o.store(key, &lazyEntry{make: parts.Maker(name)})
		default:
			o.store(key, entry)
		}
	}
	for symbol, entry := range parts.Symbols() {
		o.store(SymbolKey(symbol), entry)
	}
}

func (r *Realm) newForParts(parts *gojaabi.Parts) (*Object, gojaabi.Implementation) {
	switch parts.Family {
	case gojaabi.ArrayFamily:
		a := new(Array)
		a.shape = r.shapes.array
		a.dense = parts.Elements[:min(len(parts.Elements), int(parts.Length))]
		a.dense, a.length, a.fixedLength = slices.Clone(a.dense), parts.Length, parts.FixedLength
		a.special = a.fixedLength || slices.ContainsFunc(a.dense, gojaabi.IsDescriptor)
		return &a.Object, a
	case gojaabi.FunctionFamily:
		f := &Native{Behaviour: parts.Behaviour}
		f.shape = r.shapes.bareFunction
		return &f.Object, f
	}
	room := parts.NameCount()
	if parts.Template() != nil || parts.IsBuiltIn() {
		room = 0
	}
	o := allocate(room)
	o.shape = r.shapes.object
	return o, o
}
