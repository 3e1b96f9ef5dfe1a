package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

// Format is util.format(...args).
func Format(r *jsbind.Realm, args []goja.Value) string {
	if len(args) == 1 && goja.IsString(args[0]) {
		return args[0].String()
	}
	return FormatWith(r, args, Defaults(r))
}

// FormatWith is util.formatWithOptions(options, ...args).
func FormatWith(r *jsbind.Realm, args []goja.Value, options Options) string {
	var out strings.Builder
	separator := ""
	if len(args) > 1 && goja.IsString(args[0]) {
		p := newPrinter(r, options)
		args, separator = p.interpolate(&out, args[0].String(), args[1:]), " "
	}
	for _, arg := range args {
		out.WriteString(separator)
		if goja.IsString(arg) {
			out.WriteString(arg.String())
		} else {
			out.WriteString(With(r, arg, options))
		}
		separator = " "
	}
	return out.String()
}

// interpolate writes a format string, and returns the arguments it did not use.
func (p *printer) interpolate(out *strings.Builder, format string, args []goja.Value) []goja.Value {
	for {
		at := strings.IndexByte(format, '%')
		if at < 0 || at == len(format)-1 {
			out.WriteString(format)
			return args
		}
		out.WriteString(format[:at])
		switch verb := format[at+1]; {
		case verb == '%':
			out.WriteByte('%')
		case len(args) > 0 && strings.IndexByte("sdifjoOc", verb) >= 0:
			out.WriteString(p.convert(verb, args[0]))
			args = args[1:]
		default:
			out.WriteString(format[at : at+2])
		}
		format = format[at+2:]
	}
}

func (p *printer) convert(verb byte, v goja.Value) string {
	options := p.Options
	_, isSymbol := v.(*goja.Symbol)
	switch verb {
	case 's':
		return p.asString(v)
	case 'j':
		return p.asJSON(v)
	case 'o':
		options.ShowHidden, options.ShowProxy, options.Depth, options.nullDepth = true, true, 4, false
		return With(p.realm, v, options)
	case 'O':
		return With(p.realm, v, options)
	case 'c':
		return ""
	}
	switch {
	case isSymbol:
		return "NaN"
	case verb == 'd' && goja.IsNumber(v):
	case verb == 'f':
		v = p.read.Call("parseFloat", jsbind.Undefined, v)
	case goja.IsBigInt(v):
	case verb == 'i':
		v = p.read.Call("parseInt", jsbind.Undefined, v)
	default:
		v = p.read.Call("Number", jsbind.Undefined, v)
	}
	return p.primitive(v, plain)
}

func (p *printer) asString(v goja.Value) string {
	switch jsbind.TypeOf(v) {
	case "number", "bigint", "symbol":
		return p.primitive(v, plain)
	case "object":
		if o, ok := v.(*goja.Object); ok && !p.convertsItself(brand.Unproxied(o)) {
			options := p.Options
			options.Depth, options.nullDepth, options.Colors, options.Compact = 0, false, false, 3
			return With(p.realm, v, options)
		}
	}
	return v.ToString().String()
}

// convertsItself reports whether the nearest toString or Symbol.toPrimitive of o
// is one that a script wrote.
func (p *printer) convertsItself(o *goja.Object) bool {
	var methods []goja.Value
	for _, key := range [...]goja.Value{p.realm.String("toString"), goja.SymToPrimitive} {
		if o != nil && jsbind.IsFunction(p.read.Get(o, key)) {
			methods = append(methods, key)
		}
	}
	for holder := o; holder != nil; holder = holder.Prototype() {
		for _, key := range methods {
			if _, ok := p.read.Own(holder, key); ok {
				return holder == o || !p.isBuiltinPrototype(holder)
			}
		}
	}
	return false
}

func (p *printer) asJSON(v goja.Value) (text string) {
	thrown := p.realm.Try(func() { text = p.read.Call("JSON.stringify", jsbind.Undefined, v).String() })
	if thrown == nil {
		return text
	}
	if strings.HasPrefix(jsbind.Get(thrown, "message").String(), "Converting circular structure") {
		return "[Circular]"
	}
	panic(thrown)
}
