package inspect

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/promise"
	"github.com/gonode/gonode/jsbind"
)

// An outline says how one object is written: head open contents, keys close.
type outline struct {
	kind        brand.Kind
	head        string
	open, close string
	contents    func(depth int) []string // elements or internal slots; may be nil
	keys        []goja.Value
	alone       string       // the whole text, if there is nothing to list
	list        bool         // an array, whose entries may be set in columns
	elements    *goja.Object // that array
}

func (p *printer) outline(o *goja.Object, id identity) outline {
	s := outline{kind: brand.Of(o), open: "{", close: "}"}
	iterable := id.constructor == ""
	switch s.kind {
	case brand.Array, brand.TypedArray, brand.Map, brand.Set:
		iterable = iterable || o.GetSymbol(goja.SymIterator) != nil
	}
	if iterable && (s.kind == brand.Array || s.kind == brand.TypedArray) {
		p.outlineList(&s, o, id)
		return s
	}
	s.keys = p.read.Keys(o, p.ShowHidden)

	switch kind := s.kind; {
	case iterable && (kind == brand.Map || kind == brand.Set):
		p.outlineCollection(&s, o, id)
	case kind == brand.MapIterator, kind == brand.SetIterator:
		p.outlineIterator(&s, o, id)
	case kind.Callable():
		s.headed(p, p.functionHead(o, id), "special")
	case kind == brand.RegExp:
		text := "/" + p.read.Slot(o, "RegExp.prototype", "source").String() + "/" + p.regexpFlags(o)
		s.headed(p, prefixUnless(id, "RegExp")+text, "regexp")
	case kind == brand.Date:
		text := "Invalid Date"
		if !goja.IsNaN(p.read.Call("Date.prototype.getTime", o)) {
			text = p.read.Call("Date.prototype.toISOString", o).String()
		}
		s.headed(p, prefixUnless(id, "Date")+text, "date")
	case p.read.IsError(o):
		s.head = p.errorHead(&s, o, id)
		s.alone = s.head
	case kind.Boxed():
		p.outlineBox(&s, o, id)
	case kind == brand.ArrayBuffer:
		p.outlineArrayBuffer(&s, o, id)
	case kind == brand.DataView:
		s.open = id.prefix("DataView", "") + "{"
		s.contents = func(depth int) []string {
			return p.slots(o, depth, "DataView.prototype", "byteLength", "byteOffset", "buffer")
		}
	case kind == brand.Promise:
		s.open = id.prefix("Promise", "") + "{"
		s.contents = func(depth int) []string { return []string{p.promiseState(o, depth)} }
	case kind == brand.WeakMap, kind == brand.WeakSet:
		s.open = id.prefix(id.builtin, "") + "{"
		s.contents = func(int) []string { return []string{p.style("<items unknown>", "special")} }
	case kind == brand.Arguments && id.constructor == "Object":
		s.open, s.alone = "[Arguments] {", "[Arguments] {}"
	default:
		p.outlineOrdinary(&s, o, id)
	}
	return s
}

// headed describes an object that is shown as a head, with braces only if it has keys.
func (s *outline) headed(p *printer, head, style string) {
	s.head, s.alone = head, p.style(head, style)
}

// prefixUnless returns the prefix of an object, unless it says only the usual.
func prefixUnless(id identity, usual string) string {
	if prefix := id.prefix(usual, ""); prefix != usual+" " {
		return prefix
	}
	return ""
}

// Headed is implemented by the Go state of a native object that, without its
// custom inspect method, is still shown as some text, as a URL is.
type Headed interface {
	InspectHead() string
}

func (p *printer) outlineOrdinary(s *outline, o *goja.Object, id identity) {
	if id.constructor != "Object" || id.tag != "" {
		s.open = id.prefix(id.builtin, "") + "{"
	}
	switch native, isHeaded := jsbind.StateAs[Headed](o); {
	case isHeaded:
		s.head, s.open = native.InspectHead(), "{"
		s.alone = s.head
	case id.builtin == "Module":
		// A namespace's bindings are accessors here, but data to a script.
		keys := s.keys
		s.keys = nil
		s.contents = func(depth int) []string { return p.bindings(o, keys, depth) }
	case (id.constructor == "WeakRef" || id.tag == "WeakRef") && jsbind.IsFunction(o.Get("deref")):
		var target goja.Value
		if p.realm.Try(func() { target = p.realm.Invoke(o, "deref") }) == nil {
			s.contents = func(depth int) []string { return []string{p.nested(target, depth, 2)} }
			return
		}
		fallthrough
	default:
		s.alone = s.open + "}"
	}
}

func (p *printer) bindings(namespace *goja.Object, keys []goja.Value, depth int) []string {
	entries := make([]string, len(keys))
	for i, key := range keys {
		var value goja.Value
		text := p.style("<uninitialized>", "special")
		if p.realm.Try(func() { value = p.read.Get(namespace, key) }) == nil {
			text = p.nested(value, depth, 2)
		}
		entries[i] = p.keyText(key, true) + ": " + text
	}
	return entries
}

func (p *printer) regexpFlags(o *goja.Object) string {
	var flags strings.Builder
	for _, flag := range [...]string{"d hasIndices", "g global", "i ignoreCase", "m multiline", "s dotAll", "u unicode", "v unicodeSets", "y sticky"} {
		if p.read.Slot(o, "RegExp.prototype", flag[2:]).ToBoolean() {
			flags.WriteByte(flag[0])
		}
	}
	return strings.Replace(flags.String(), "uv", "v", 1) // the engine runs v as u
}

func (p *printer) outlineBox(s *outline, o *goja.Object, id identity) {
	name := s.kind.BoxName()
	if s.kind == brand.String {
		s.keys = p.read.NamedKeys(o, p.ShowHidden)
	}
	head := "[" + name
	if id.constructor == "" {
		head += " (null prototype)"
	} else if id.constructor != name {
		head += " (" + id.constructor + ")"
	}
	head += ": " + p.primitive(p.read.Unbox(o), plain) + "]"
	if id.tag != "" {
		head += " [" + id.tag + "]"
	}
	s.headed(p, head, strings.ToLower(name))
}

func (p *printer) promiseState(o *goja.Object, depth int) string {
	state, result, _ := promise.Inspect(o)
	switch state {
	case goja.PromiseStatePending:
		return p.style("<pending>", "special")
	case goja.PromiseStateRejected:
		return p.style("<rejected>", "special") + " " + p.nested(result, depth, 2)
	}
	return p.nested(result, depth, 2)
}

// slots lists the values behind a built-in prototype's accessors.
func (p *printer) slots(o *goja.Object, depth int, prototype string, names ...string) []string {
	entries := make([]string, len(names))
	for i, name := range names {
		value := jsbind.Undefined
		p.realm.Try(func() { value = p.read.Slot(o, prototype, name) }) // throws if detached
		entries[i] = p.style("["+name+"]", "string") + ": " + p.nested(value, depth, 2)
	}
	return entries
}

func (p *printer) outlineArrayBuffer(s *outline, o *goja.Object, id identity) {
	buffer := o.Export().(goja.ArrayBuffer)
	data := buffer.Bytes()
	s.open = id.prefix("ArrayBuffer", "") + "{"
	s.contents = func(int) []string {
		contents := p.style("(detached)", "special")
		if !buffer.Detached() {
			shown := p.shown(len(data))
			contents = fmt.Sprintf("%s: <% x", p.style("[Uint8Contents]", "special"), data[:shown])
			if shown < len(data) {
				contents += " ... " + plural(len(data)-shown, "more byte")
			}
			contents += ">"
		}
		return []string{contents, p.style("[byteLength]", "string") + ": " + p.primitive(p.realm.Int(len(data)), p.style)}
	}
}
