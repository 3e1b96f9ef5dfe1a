package url

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/lib/terminal"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// searchParams is the state of a URLSearchParams.
type searchParams struct {
	list    []weburl.Param
	changed bool // since its URL last serialised it
}

type paramsIterator struct {
	params *searchParams
	next   int
	item   func(weburl.Param) jsbind.Value
}

func (u *classes) defineSearchParams() {
	class := jsbind.NewClass[searchParams](u.Realm, jsbind.ClassSpec{
		Name: "URLSearchParams", Style: jsbind.Web,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			jsbind.Attach(this, &searchParams{list: u.initialParams(c.Argument(0))})
		},
	})
	u.params = class
	class.Getter("size", func(p *searchParams) jsbind.Value { return u.Int(len(p.list)) })
	class.Method("append", 2, func(p *searchParams, c jsbind.Call) jsbind.Value {
		p.list, p.changed = append(p.list, u.param(c)), true
		return nil
	})
	class.Method("delete", 1, func(p *searchParams, c jsbind.Call) jsbind.Value {
		matches := u.matcher(c)
		p.list, p.changed = slices.DeleteFunc(p.list, matches), true
		return nil
	})
	class.Method("get", 1, func(p *searchParams, c jsbind.Call) jsbind.Value {
		if at := p.index(u.name(c)); at >= 0 {
			return u.String(p.list[at].Value)
		}
		return jsbind.Null
	})
	class.Method("getAll", 1, func(p *searchParams, c jsbind.Call) jsbind.Value {
		name, values := u.name(c), []string{}
		for _, param := range p.list {
			if param.Name == name {
				values = append(values, param.Value)
			}
		}
		return u.Strings(values)
	})
	class.Method("has", 1, func(p *searchParams, c jsbind.Call) jsbind.Value {
		matches := u.matcher(c)
		return u.Bool(slices.ContainsFunc(p.list, matches))
	})
	class.Method("set", 2, func(p *searchParams, c jsbind.Call) jsbind.Value {
		p.set(u.param(c))
		return nil
	})
	class.Method("sort", 0, func(p *searchParams, _ jsbind.Call) jsbind.Value {
		slices.SortStableFunc(p.list, func(a, b weburl.Param) int {
			return slices.Compare(utf16.Encode([]rune(a.Name)), utf16.Encode([]rune(b.Name)))
		})
		p.changed = true
		return nil
	})
	class.Method("forEach", 1, func(p *searchParams, c jsbind.Call) jsbind.Value {
		callback, this := u.CheckFunc(c.Argument(0), "callback"), c.Argument(1)
		for i := 0; i < len(p.list); i++ {
			callback.Call(this, u.String(p.list[i].Value), u.String(p.list[i].Name), c.This)
		}
		return nil
	})
	u.defineIteration()
	class.Method("toString", 0, func(p *searchParams, _ jsbind.Call) jsbind.Value { return u.String(weburl.FormatForm(p.list)) })
	class.SymbolMethod(inspect.Custom(u.Realm), func(p *searchParams, c jsbind.Call) jsbind.Value {
		name := jsbind.Get(jsbind.Get(c.This, "constructor"), "name").String()
		if len(p.list) == 0 {
			return u.String(name + " {}")
		}
		return u.inspectParams(c, name, p.list, func(param weburl.Param, show func(jsbind.Value) string) string {
			return show(u.String(param.Name)) + " => " + show(u.String(param.Value))
		})
	})
}

func (p *searchParams) index(name string) int {
	return slices.IndexFunc(p.list, func(param weburl.Param) bool { return param.Name == name })
}

// set replaces the first parameter of that name and removes the others.
func (p *searchParams) set(param weburl.Param) {
	p.changed = true
	at := p.index(param.Name)
	if at < 0 {
		p.list = append(p.list, param)
		return
	}
	p.list[at] = param
	rest := slices.DeleteFunc(p.list[at+1:], func(other weburl.Param) bool { return other.Name == param.Name })
	p.list = p.list[:at+1+len(rest)]
}

func (u *classes) name(c jsbind.Call) string {
	u.require(c, "name")
	return u.text(c.Argument(0))
}

func (u *classes) param(c jsbind.Call) weburl.Param {
	u.require(c, "name", "value")
	return weburl.Param{Name: u.text(c.Argument(0)), Value: u.text(c.Argument(1))}
}

// matcher takes the arguments (name[, value]).
func (u *classes) matcher(c jsbind.Call) func(weburl.Param) bool {
	if goja.IsUndefined(c.Argument(1)) {
		name := u.name(c)
		return func(param weburl.Param) bool { return param.Name == name }
	}
	wanted := u.param(c)
	return func(param weburl.Param) bool { return param == wanted }
}

func (u *classes) initialParams(init jsbind.Value) []weburl.Param {
	source, ok := init.(*jsbind.Object)
	if jsbind.IsNullish(init) {
		return nil
	} else if !ok {
		return weburl.ParseForm(strings.TrimPrefix(u.text(init), "?"))
	}

	var list []weburl.Param
	switch iterate := source.GetSymbol(goja.SymIterator); {
	case jsbind.IsNullish(iterate):
		read := brand.ReaderFor(u.Realm)
		for _, key := range read.Keys(source, false) {
			list = append(list, weburl.Param{Name: u.text(key), Value: u.text(read.Get(source, key))})
		}
	case !jsbind.IsFunction(iterate):
		panic(u.TypeError("ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable"))
	default:
		u.VM.ForOf(source, func(pair jsbind.Value) bool {
			list = append(list, u.pair(pair))
			return true
		})
	}
	return list
}

func (u *classes) pair(v jsbind.Value) weburl.Param {
	var parts []string
	if pair, ok := v.(*jsbind.Object); ok && jsbind.IsFunction(pair.GetSymbol(goja.SymIterator)) {
		u.VM.ForOf(pair, func(part jsbind.Value) bool {
			parts = append(parts, u.text(part))
			return len(parts) <= 2
		})
	}
	if len(parts) != 2 {
		panic(u.TypeError("ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple"))
	}
	return weburl.Param{Name: parts[0], Value: parts[1]}
}

func (u *classes) defineIteration() {
	add := func(name string, item func(weburl.Param) jsbind.Value) *jsbind.Object {
		return u.params.Method(name, 0, func(p *searchParams, _ jsbind.Call) jsbind.Value {
			return u.iteratorClass().Wrap(&paramsIterator{params: p, item: item})
		})
	}
	entries := add("entries", func(p weburl.Param) jsbind.Value { return u.Strings([]string{p.Name, p.Value}) })
	add("keys", func(p weburl.Param) jsbind.Value { return u.String(p.Name) })
	add("values", func(p weburl.Param) jsbind.Value { return u.String(p.Value) })
	jsbind.DefineSymbol(u.params.Prototype, goja.SymIterator, entries)
}

func (u *classes) iteratorClass() *jsbind.Class[paramsIterator] {
	const tag = "URLSearchParams Iterator"
	if u.iterator != nil {
		return u.iterator
	}
	u.iterator = jsbind.NewClass[paramsIterator](u.Realm, jsbind.ClassSpec{Name: "URLSearchParamsIterator", Parent: u.Intrinsic("Iterator")})
	jsbind.DefineSymbol(u.iterator.Prototype, goja.SymToStringTag, u.String(tag))
	u.iterator.Method("next", 0, func(it *paramsIterator, _ jsbind.Call) jsbind.Value {
		if it.next >= len(it.params.list) {
			return u.IteratorResult(jsbind.Undefined, true)
		}
		it.next++
		return u.IteratorResult(it.item(it.params.list[it.next-1]), false)
	})
	u.iterator.SymbolMethod(inspect.Custom(u.Realm), func(it *paramsIterator, c jsbind.Call) jsbind.Value {
		rest := it.params.list[min(it.next, len(it.params.list)):]
		return u.inspectParams(c, tag, rest, func(param weburl.Param, show func(jsbind.Value) string) string {
			return show(it.item(param))
		})
	})
	return u.iterator
}

// inspectParams is the body of a custom inspect method that lists parameters.
func (u *classes) inspectParams(c jsbind.Call, name string, list []weburl.Param,
	entry func(param weburl.Param, show func(jsbind.Value) string) string,
) jsbind.Value {
	if c.Argument(0).ToFloat() < 0 {
		return u.String("[Object]")
	}
	options := inspect.Defaults(u.Realm)
	options.Merge(c.Argument(1))
	entries := make([]string, len(list))
	for i, param := range list {
		entries[i] = entry(param, func(v jsbind.Value) string { return inspect.With(u.Realm, v, options) })
	}
	if line := strings.Join(entries, ", "); float64(terminal.Width(line)) <= options.BreakLength {
		return u.String(name + " { " + line + " }")
	}
	return u.String(name + " {\n  " + strings.Join(entries, ",\n  ") + " }")
}
