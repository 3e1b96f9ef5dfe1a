package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/lib/terminal"
	"github.com/gonode/gonode/jsbind"
)

// property writes "key: value" for a key of holder, which is receiver or one of
// its prototypes.
func (p *printer) property(holder, receiver *goja.Object, key goja.Value, depth int, inList bool) string {
	own, ok := p.read.Own(holder, key)
	if !ok {
		own = brand.Property{Value: p.read.Get(holder, key), Enumerable: true}
	}
	name := p.keyText(key, own.Enumerable)
	if p.Compact != CompactLegacy || inList {
		return name + ": " + p.propertyValue(own, receiver, depth, 2)
	}
	text := p.propertyValue(own, receiver, depth, 3)
	if own.Value != nil && float64(terminal.Width(text)) > p.BreakLength {
		return name + ":" + p.newline(3) + text
	}
	return name + ": " + text
}

func (p *printer) propertyValue(own brand.Property, receiver *goja.Object, depth, indent int) string {
	if jsbind.IsFieldGetter(own.Get) {
		getter, _ := jsbind.AsFunc(own.Get)
		_ = p.realm.Try(func() { own.Value = getter.Call(receiver) }) // If it throws, it is shown as a getter.
	}
	if own.Value != nil {
		return p.nested(own.Value, depth, indent)
	}
	getter, hasGetter := jsbind.AsFunc(own.Get)
	hasSetter := jsbind.IsFunction(own.Set)
	label := "[Getter"
	switch {
	case !hasGetter && !hasSetter:
		return p.style("undefined", "undefined")
	case !hasGetter:
		return p.style("[Setter]", "special")
	case hasSetter:
		label += "/Setter"
	}
	if p.Getters != "all" && (p.Getters != "get" || hasSetter) && (p.Getters != "set" || !hasSetter) {
		return p.style(label+"]", "special")
	}

	var value goja.Value
	var text string
	if thrown := p.realm.Try(func() { value = getter.Call(receiver) }); thrown != nil {
		text = "<Inspection threw (" + p.nested(thrown, depth, 2) + ")>"
	} else {
		text = p.nested(value, depth, 2)
		if jsbind.TypeOf(value) == "object" && !goja.IsNull(value) {
			return p.style(label+"]", "special") + " " + text
		}
	}
	return p.style(label+":", "special") + " " + text + p.style("]", "special")
}

func (p *printer) keyText(key goja.Value, enumerable bool) string {
	var name string
	if symbol, ok := key.(*goja.Symbol); ok {
		name = p.style(escape(p.realm.String(symbolText(symbol)).(goja.String), true), "symbol")
	} else {
		name = key.String()
		if name == "__proto__" {
			name = "['__proto__']"
		} else if isIdentifier(name) {
			name = p.style(name, "name")
		} else {
			name = p.style(Quote(key.(goja.String)), "string")
		}
	}
	if !enumerable {
		return "[" + name + "]"
	}
	return name
}

func isIdentifier(name string) bool {
	return name != "" && name[0] > '9' && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})
}
