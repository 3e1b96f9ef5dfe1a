package inspect

import (
	"fmt"
	"math"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// shown returns how many of count elements the options let through.
func (p *printer) shown(count int) int {
	if math.IsNaN(p.MaxArrayLength) {
		return 0
	}
	return int(min(max(p.MaxArrayLength, 0), float64(count)))
}

func withRemainder(entries []string, remaining int) []string {
	if remaining > 0 {
		return append(entries, "... "+plural(remaining, "more item"))
	}
	return entries
}

func (p *printer) outlineCollection(s *outline, o *goja.Object, id identity) {
	name := builtinName(o)
	size := int(p.read.Slot(o, name+".prototype", "size").ToInteger())
	s.open = id.prefix(name, fmt.Sprintf("(%d)", size)) + "{"
	if size == 0 {
		s.alone = s.open + "}"
	}
	s.contents = func(depth int) []string {
		items := p.read.Entries(o)
		var entries []string
		for _, item := range items[:p.shown(len(items))] {
			entry := p.nested(item.Key, depth, 2)
			if name == "Map" {
				entry += " => " + p.nested(item.Value, depth, 2)
			}
			entries = append(entries, entry)
		}
		return withRemainder(entries, len(items)-len(entries))
	}
}

func (p *printer) outlineIterator(s *outline, o *goja.Object, id identity) {
	items, pairs := p.read.Remaining(o)
	collection := "Set"
	if s.kind == brand.MapIterator {
		collection = "Map"
	}
	s.open = "[" + collection + " Iterator] {"
	if pairs {
		s.open = "[" + collection + " Entries] {"
	}
	if id.tag != collection+" Iterator" && id.tag != "" {
		s.open = "[" + id.tag + "] " + s.open
	}
	s.contents = func(depth int) []string {
		var entries []string
		p.indent += 2
		for _, item := range items[:p.shown(len(items))] {
			if !pairs {
				entries = append(entries, p.value(item, depth))
				continue
			}
			pair := []string{p.value(jsbind.Get(item, "0"), depth), p.value(jsbind.Get(item, "1"), depth)}
			entries = append(entries, p.arrange(&outline{open: "[", close: "]"}, pair, depth))
		}
		p.indent -= 2
		return withRemainder(entries, len(items)-len(entries))
	}
}

func (p *printer) outlineList(s *outline, o *goja.Object, id identity) {
	s.list, s.elements, s.keys = true, o, p.read.NamedKeys(o, p.ShowHidden)
	s.open, s.close = "[", "]"
	var count int
	if s.kind == brand.Array {
		count = int(o.Get("length").ToInteger())
		s.contents = func(depth int) []string { return p.arrayElements(o, count, depth) }
	} else {
		count = int(p.read.Slot(o, "Uint8Array.prototype", "length").ToInteger())
		s.contents = func(depth int) []string { return p.typedElements(o, count, depth) }
	}
	if id.constructor != "Array" || id.tag != "" {
		s.open = id.prefix(id.builtin, fmt.Sprintf("(%d)", count)) + "["
	}
	if count == 0 && (s.kind == brand.Array || !p.ShowHidden) {
		s.alone = s.open + "]"
	}
}

func (p *printer) arrayElements(o *goja.Object, count, depth int) []string {
	limit := p.shown(count)
	entries := make([]string, 0, min(limit, 128)+1)
	var indexes []string // read at the first hole, to skip runs of them
	index := 0
	for index < count && len(entries) < limit {
		if element, ok := p.read.Own(o, p.realm.Int(index)); ok {
			entries = append(entries, p.propertyValue(element, o, depth, 2))
			index++
			continue
		}
		if indexes == nil {
			indexes = o.GetOwnPropertyNames()
		}
		next := count
		if i := slices.IndexFunc(indexes, func(name string) bool {
			candidate, ok := brand.Index(p.realm.String(name))
			return ok && int(candidate) > index
		}); i >= 0 {
			next, indexes = int(p.realm.String(indexes[i]).ToInteger()), indexes[i:]
		}
		entries = append(entries, p.style("<"+plural(next-index, "empty item")+">", "undefined"))
		index = next
	}
	return withRemainder(entries, count-index)
}

func (p *printer) typedElements(o *goja.Object, count, depth int) []string {
	entries := make([]string, p.shown(count))
	for i := range entries {
		entries[i] = p.primitive(o.GetIdx(int64(i)), p.style)
	}
	entries = withRemainder(entries, count-len(entries))
	if !p.ShowHidden {
		return entries
	}
	entries = append(entries, p.style("[BYTES_PER_ELEMENT]", "string")+": "+p.value(jsbind.Get(o, "BYTES_PER_ELEMENT"), depth))
	entries = append(entries, p.slots(o, depth, "Uint8Array.prototype", "length", "byteLength", "byteOffset")...)
	buffer := p.read.Slot(o, "Uint8Array.prototype", "buffer").(*goja.Object)
	return append(entries, fmt.Sprintf("%s: %s{ %s }", p.style("[buffer]", "string"),
		p.identify(buffer, depth).prefix("ArrayBuffer", ""), p.slots(buffer, depth, "ArrayBuffer.prototype", "byteLength")[0]))
}
