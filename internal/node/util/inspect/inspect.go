// Package inspect turns JavaScript values into text exactly as Node's
// util.inspect and util.format do.
package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

const (
	// maxNesting stands in for the stack overflow at which Node gives up.
	maxNesting = 1000
	// outputBudget is the amount of text, counted again at each level that copies
	// it, after which nothing more is expanded.
	outputBudget = 1 << 29
)

// Value is util.inspect(v) with the realm's default options.
func Value(r *jsbind.Realm, v goja.Value) string {
	return With(r, v, Defaults(r))
}

// With is util.inspect(v, options).
func With(r *jsbind.Realm, v goja.Value, options Options) string {
	p := newPrinter(r, options)
	return p.value(jsbind.OrUndefined(v), 0)
}

// Custom returns util.inspect.custom, the key of a method that inspects its object.
func Custom(r *jsbind.Realm) *goja.Symbol { return settingsOf(r).custom }

// A printer is one run of inspect.
type printer struct {
	Options
	realm    *jsbind.Realm
	settings *settings
	read     *brand.Reader

	stylizeFunction *goja.Object // for custom inspect methods; made on first use

	ancestors []*goja.Object // the objects being printed, outermost first
	circular  []*goja.Object // the targets of cycles, in order of their labels
	indent    int
	// lastOpened is the depth of the object that was expanded most recently. It
	// tells a parent how many levels its last entry holds.
	lastOpened int
	spent      int // of outputBudget
}

func newPrinter(r *jsbind.Realm, options Options) printer {
	settings := settingsOf(r)
	return printer{Options: options, realm: r, settings: settings, read: settings.read}
}

func (p *printer) tooDeep(depth int) bool { return float64(depth) > p.Depth }

// nested prints a value inside another, indented by the given amount.
func (p *printer) nested(v goja.Value, depth, indent int) string {
	p.indent += indent
	text := p.value(v, depth)
	p.indent -= indent
	return text
}

func (p *printer) value(v goja.Value, depth int) string {
	receiver, ok := v.(*goja.Object)
	if !ok {
		return p.primitive(v, p.style)
	}
	if p.ShowProxy && brand.Of(receiver) == brand.Proxy {
		return p.proxy(receiver, depth)
	}
	o := brand.Unproxied(receiver)
	if o == nil {
		return p.style("<Revoked Proxy>", "special")
	}
	if p.CustomInspect {
		if text, ok := p.custom(o, receiver, depth); ok {
			return text
		}
	}
	if slices.Contains(p.ancestors, o) {
		if !slices.Contains(p.circular, o) {
			p.circular = append(p.circular, o)
		}
		return p.style(fmt.Sprintf("[Circular *%d]", slices.Index(p.circular, o)+1), "special")
	}
	return p.object(o, depth)
}

func (p *printer) proxy(proxy *goja.Object, depth int) string {
	if objects.ProxyTarget(proxy) == nil {
		return p.style("<Revoked Proxy>", "special")
	}
	if p.tooDeep(depth) {
		return p.style("Proxy [Array]", "special")
	}
	entries := []string{p.nested(objects.ProxyTarget(proxy), depth+1, 2), p.nested(objects.ProxyHandler(proxy), depth+1, 2)}
	return p.arrange(&outline{open: "Proxy [", close: "]"}, entries, depth+1)
}

// custom calls the object's own inspect method, if it has one that applies.
func (p *printer) custom(o, receiver *goja.Object, depth int) (string, bool) {
	method, ok := jsbind.AsFunc(o.GetSymbol(p.settings.custom))
	if !ok || method.Object == p.settings.function {
		return "", false
	}
	// A prototype holds the method for its instances, not for itself.
	if constructor, ok := p.read.Own(o, p.realm.String("constructor")); ok && jsbind.Get(constructor.Value, "prototype") == o {
		return "", false
	}
	limit, remaining := jsbind.Null, jsbind.Null
	if !p.nullDepth {
		limit, remaining = p.realm.Number(p.Depth), p.realm.Number(p.Depth-float64(depth))
	}
	result := method.Call(receiver, remaining, p.optionsObject(limit), Function(p.realm))
	if result == receiver {
		return "", false
	}
	if _, isObject := result.(*goja.Object); isObject || !goja.IsString(result) {
		if len(p.ancestors) >= maxNesting {
			panic(p.realm.NewError("RangeError", "Maximum call stack size exceeded"))
		}
		p.ancestors = append(p.ancestors, nil)
		defer p.leave()
		return p.value(result, depth), true
	}
	return p.indented(result.String()), true
}

func (p *printer) leave() { p.ancestors = p.ancestors[:len(p.ancestors)-1] }

// indented moves the later lines of text to the current indentation.
func (p *printer) indented(text string) string {
	if p.indent == 0 {
		return text
	}
	return strings.ReplaceAll(text, "\n", p.newline(0))
}

func (p *printer) newline(extra int) string {
	return "\n" + strings.Repeat(" ", p.indent+extra)
}

func (p *printer) object(o *goja.Object, depth int) string {
	name := p.identify(o, depth)
	shape := p.outline(o, name)
	var inherited []string
	if p.ShowHidden && !p.tooDeep(depth) {
		inherited = p.inheritedProperties(o, depth)
	}
	if shape.alone != "" && len(shape.keys) == 0 && len(inherited) == 0 {
		return shape.alone
	}
	if p.tooDeep(depth) && shape.kind == brand.RegExp {
		return shape.alone
	}
	if p.tooDeep(depth) {
		return p.style(name.collapsed(), "special")
	}
	if len(p.ancestors) >= maxNesting {
		return p.style("["+strings.TrimSpace(name.prefix("Object", ""))+
			": Inspection interrupted prematurely. Maximum call stack size exceeded.]", "special")
	}

	depth++
	p.ancestors = append(p.ancestors, o)
	p.lastOpened = depth
	var entries []string
	if shape.contents != nil {
		entries = shape.contents(depth)
	}
	entries = slices.Grow(entries, len(shape.keys)+len(inherited))
	for _, key := range shape.keys {
		entries = append(entries, p.property(o, o, key, depth, shape.list))
	}
	entries = append(entries, inherited...)
	p.leave()

	if label := slices.Index(p.circular, o); label >= 0 {
		reference := p.style(fmt.Sprintf("<ref *%d>", label+1), "special")
		switch {
		case p.Compact == CompactLegacy:
			shape.open = reference + " " + shape.open
		case shape.head == "":
			shape.head = reference
		default:
			shape.head = reference + " " + shape.head
		}
	}
	if shape.list {
		p.sort(entries[len(entries)-len(shape.keys):])
	} else {
		p.sort(entries)
	}
	return p.spend(p.arrange(&shape, entries, depth))
}

func (p *printer) sort(entries []string) {
	switch {
	case p.Compare.Valid():
		slices.SortStableFunc(entries, func(a, b string) int {
			switch order := p.Compare.Call(jsbind.Undefined, p.realm.String(a), p.realm.String(b)).ToFloat(); {
			case order < 0:
				return -1
			case order > 0:
				return 1
			}
			return 0
		})
	case p.Sorted:
		slices.Sort(entries)
	}
}

// spend stops further expansion once the output has grown past the budget, as
// it can for a small graph with many shared nodes.
func (p *printer) spend(text string) string {
	p.spent += len(text)
	if p.spent > outputBudget {
		p.Depth = -1
	}
	return text
}
