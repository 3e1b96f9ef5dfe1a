package inspect

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// identity is what an object is called in the output.
type identity struct {
	constructor string // empty if the object has a null prototype
	tag         string // Symbol.toStringTag, if it adds anything
	builtin     string // what the engine would call the object
}

func (p *printer) identify(o *goja.Object, depth int) identity {
	var tag string
	p.realm.Try(func() { tag = brand.Tag(o) }) // a getter may throw
	id := identity{constructor: p.constructorName(o, depth), builtin: "Object"}
	if tag != "" && tag != id.constructor {
		// An own tag that is about to be listed as a property is not repeated.
		if own, ok := p.read.Own(o, goja.SymToStringTag); !ok || !own.Enumerable && !p.ShowHidden {
			id.tag = tag
		}
	}
	if id.constructor == "" {
		id.builtin = builtinName(o)
	}
	return id
}

// constructorName finds the nearest named constructor that o is an instance of.
func (p *printer) constructorName(o *goja.Object, depth int) string {
	key := p.realm.String("constructor")
	for holder := o; holder != nil; holder = holder.Prototype() {
		if name, ok := p.settings.commonClasses[holder]; ok && holder != o {
			return name
		}
		own, _ := p.read.Own(holder, key)
		if !jsbind.IsFunction(own.Value) {
			continue
		}
		name, isInstance := jsbind.Get(own.Value, "name"), false
		p.realm.Try(func() { isInstance = p.realm.VM.InstanceOf(o, own.Value.(*goja.Object)) })
		if symbol, ok := name.(*goja.Symbol); ok && isInstance {
			return symbolText(symbol)
		}
		if isInstance && name.String() != "" {
			return name.String()
		}
	}
	parent := o.Prototype()
	if parent == nil {
		return ""
	}
	if p.tooDeep(depth) {
		return builtinName(o) + " <Complex prototype>"
	}
	name := p.constructorName(parent, depth+1)
	if name == "" {
		shallow := p.Options
		shallow.CustomInspect, shallow.Depth = false, -1
		name = With(p.realm, parent, shallow)
	}
	return builtinName(o) + " <" + name + ">"
}

func builtinName(o *goja.Object) string {
	if tag := brand.Tag(o); tag == "Module" {
		return tag
	}
	switch brand.Of(o) {
	case brand.Array, brand.Date, brand.Error, brand.RegExp, brand.Function:
		return o.ClassName()
	case brand.Map:
		return "Map"
	case brand.Set:
		return "Set"
	case brand.WeakMap:
		return "WeakMap"
	case brand.WeakSet:
		return "WeakSet"
	case brand.TypedArray:
		return brand.TypedArrayName(o)
	}
	return "Object"
}

// prefix returns the text before an object's braces, such as "Map(2) [tag] ".
// The fallback names an object that has no prototype.
func (id identity) prefix(fallback, size string) string {
	text := id.constructor + size + " "
	name := id.constructor
	if name == "" {
		text, name = "["+fallback+size+": null prototype] ", fallback
	}
	if id.tag != "" && !containsWord(name, id.tag) {
		text += "[" + id.tag + "] "
	}
	return text
}

// containsWord reports whether a camel-case name has part as whole words.
func containsWord(name, part string) bool {
	_, after, found := strings.Cut(name, part)
	return found && (after == "" || after[:1] != strings.ToLower(after[:1]))
}

// collapsed stands for an object that is too deep to show.
func (id identity) collapsed() string {
	text := strings.TrimSuffix(id.prefix(id.builtin, ""), " ")
	if id.constructor == "" {
		return text
	}
	return "[" + text + "]"
}

// isBuiltinName reports whether name is that of a class of the language itself.
func isBuiltinName(name string) bool {
	const names = " Object Function Array Number Boolean String Symbol Date Promise RegExp Error AggregateError" +
		" EvalError RangeError ReferenceError SyntaxError TypeError URIError ArrayBuffer SharedArrayBuffer" +
		" Uint8Array Int8Array Uint16Array Int16Array Uint32Array Int32Array Float16Array Float32Array" +
		" Float64Array Uint8ClampedArray BigUint64Array BigInt64Array DataView Map BigInt Set WeakMap" +
		" WeakSet Proxy FinalizationRegistry WeakRef Iterator "
	return strings.Contains(names, " "+name+" ")
}

// isBuiltinPrototype reports whether o is the prototype of such a class.
func (p *printer) isBuiltinPrototype(o *goja.Object) bool {
	own, _ := p.read.Own(o, p.realm.String("constructor"))
	return jsbind.IsFunction(own.Value) && isBuiltinName(jsbind.Get(own.Value, "name").String())
}

// inheritedProperties lists, for showHidden, the data and accessors that o gets
// from up to three prototypes of its own making.
func (p *printer) inheritedProperties(o *goja.Object, depth int) []string {
	var entries []string
	shadowed := p.read.Keys(o, true)
	holder := o.Prototype()
	for level := 0; level < 3 && holder != nil && !p.isBuiltinPrototype(holder); level++ {
		p.ancestors = append(p.ancestors, o)
		for _, key := range p.read.Keys(holder, true) {
			own, _ := p.read.Own(holder, key)
			if key.String() == "constructor" || slices.ContainsFunc(shadowed, key.SameAs) {
				continue
			}
			shadowed = append(shadowed, key)
			if jsbind.IsFunction(own.Value) {
				continue
			}
			entry := p.property(holder, o, key, depth, false)
			if p.Colors {
				entry = "\x1b[2m" + entry + "\x1b[22m"
			}
			entries = append(entries, entry)
		}
		p.leave()
		holder = holder.Prototype()
	}
	return entries
}
