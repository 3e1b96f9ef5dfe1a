package url

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/jsbind"
)

//go:embed legacy_resolve.js
var resolveSource string

var resolveScript = jsbind.NewScript("node:url", resolveSource)

// legacy is a realm's url.parse, url.format and url.resolve. A Url keeps all
// its state in ordinary properties, which scripts change freely.
type legacy struct {
	*jsbind.Realm
	class    *jsbind.Class[struct{}]
	resolver jsbind.Func
	warned   bool
}

func addLegacy(r *jsbind.Realm, exports *jsbind.Object) {
	l := &legacy{Realm: r}
	l.class = jsbind.NewClass[struct{}](r, jsbind.ClassSpec{
		Name: "Url", Style: jsbind.Mixin, Init: func(this *jsbind.Object, _ jsbind.Call) { clearFields(this) },
	})
	method := func(name string, length int, run func(this *jsbind.Object, c jsbind.Call) jsbind.Value) {
		r.Method(l.class.Prototype, name, length, func(c jsbind.Call) jsbind.Value { return run(c.This.ToObject(r.VM), c) })
	}
	method("parse", 3, func(this *jsbind.Object, c jsbind.Call) jsbind.Value {
		return l.parseInto(this, c.Argument(0), c.Argument(1).ToBoolean(), c.Argument(2).ToBoolean())
	})
	method("format", 0, func(this *jsbind.Object, _ jsbind.Call) jsbind.Value { return r.String(l.format(this)) })
	method("resolve", 1, func(this *jsbind.Object, c jsbind.Call) jsbind.Value {
		return r.String(l.format(l.resolve(this, c.Argument(0))))
	})
	method("resolveObject", 1, func(this *jsbind.Object, c jsbind.Call) jsbind.Value { return l.resolve(this, c.Argument(0)) })

	jsbind.Define(exports, "Url", l.class.Constructor)
	r.Method(exports, "parse", 3, l.parseFunction)
	r.Method(exports, "resolve", 2, func(c jsbind.Call) jsbind.Value {
		return r.String(l.format(l.resolve(c.Argument(0), c.Argument(1))))
	})
	r.Method(exports, "resolveObject", 2, func(c jsbind.Call) jsbind.Value {
		if !c.Argument(0).ToBoolean() {
			return c.Argument(1)
		}
		return l.resolve(c.Argument(0), c.Argument(1))
	})
	r.Method(exports, "format", 2, l.formatFunction)
}

var legacyFields = [...]string{"protocol", "slashes", "auth", "host", "port", "hostname", "hash", "search", "query", "pathname", "path", "href"}

func clearFields(url *jsbind.Object) *jsbind.Object {
	var nulls [len(legacyFields)]jsbind.Value
	for i := range nulls {
		nulls[i] = jsbind.Null
	}
	return objects.Fill(url, legacyFields[:], nulls[:]...)
}

func (l *legacy) parseFunction(c jsbind.Call) jsbind.Value {
	if !l.warned && !l.CalledFromPackage() {
		l.warned = true
		l.Deprecate("DEP0169", "`url.parse()` behavior is not standardized and prone to errors that have security "+
			"implications. Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.")
	}
	return l.parse(c.Argument(0), c.Argument(1).ToBoolean(), c.Argument(2).ToBoolean())
}

func (l *legacy) parse(v jsbind.Value, parseQuery, slashesDenoteHost bool) *jsbind.Object {
	if parsed, ok := v.(*jsbind.Object); ok && l.VM.InstanceOf(v, l.class.Constructor) {
		return parsed
	}
	return l.parseInto(clearFields(l.Engine.NewInstance(l.class.Prototype, len(legacyFields)).Value()), v, parseQuery, slashesDenoteHost)
}

func (l *legacy) resolve(from, to jsbind.Value) *jsbind.Object {
	if !l.resolver.Valid() {
		l.resolver, _ = jsbind.AsFunc(resolveScript.Run(l.Realm, l.class.Constructor))
	}
	return l.resolver.Call(jsbind.Undefined, l.parse(from, false, true), l.parse(to, false, true)).(*jsbind.Object)
}

// hasSlashes reports whether a protocol, with its colon, is always followed by "//".
func hasSlashes(protocol string) bool {
	return slices.Contains([]string{"http:", "https:", "ftp:", "gopher:", "file:", "ws:", "wss:"}, protocol)
}

func (l *legacy) formatFunction(c jsbind.Call) jsbind.Value {
	v := c.Argument(0)
	if goja.IsString(v) {
		v = l.parse(v, false, false)
	} else if jsbind.TypeOf(v) != "object" || goja.IsNull(v) {
		panic(l.InvalidArgType("urlObject", v, "Object", "string"))
	}
	standard := jsbind.StateOf[state](v)
	if standard == nil {
		return l.String(l.format(v.(*jsbind.Object)))
	}

	url, options := *standard.current(), c.Argument(1)
	if options.ToBoolean() {
		l.CheckObject(options, "options")
	}
	dropped := func(name string) bool {
		v := jsbind.Get(options, name)
		return !jsbind.IsNullish(v) && !v.ToBoolean()
	}
	if dropped("fragment") {
		url.Fragment = ""
	}
	if dropped("search") {
		url.Query = ""
	}
	if dropped("auth") {
		url.Username, url.Password = "", ""
	}
	if jsbind.Get(options, "unicode").ToBoolean() {
		url.Host = weburl.ToUnicode(url.Host)
	}
	return l.String(url.String())
}

func prefixed(mark, text string) string {
	if text == "" || strings.HasPrefix(text, mark) {
		return text
	}
	return mark + text
}

func (l *legacy) format(url *jsbind.Object) string {
	protocol, host := textOf(url, "protocol"), textOf(url, "host")
	if protocol != "" && !strings.HasSuffix(protocol, ":") {
		protocol += ":"
	}
	if hostname := textOf(url, "hostname"); host == "" && hostname != "" {
		host = hostname
		if strings.Contains(host, ":") && !isBracketed(host) {
			host = "[" + host + "]"
		}
		if port := textOf(url, "port"); port != "" {
			host += ":" + port
		}
	}
	if auth := textOf(url, "auth"); auth != "" && host != "" {
		host = strings.ReplaceAll(weburl.EscapeComponent(auth), "%3A", ":") + "@" + host
	}

	pathname := strings.ReplaceAll(strings.ReplaceAll(textOf(url, "pathname"), "#", "%23"), "?", "%3F")
	if jsbind.Truthy(url.Get("slashes")) || hasSlashes(protocol) && host != "" {
		host, pathname = "//"+host, prefixed("/", pathname)
	} else if protocol == "file:" {
		host = "//"
	}
	search := textOf(url, "search")
	if query, ok := url.Get("query").(*jsbind.Object); ok && search == "" {
		search = l.Invoke(l.Require("querystring").(*jsbind.Object), "stringify", query).String()
		if search != "" {
			search = "?" + search
		}
	}
	return protocol + host + pathname + prefixed("?", strings.ReplaceAll(search, "#", "%23")) + prefixed("#", textOf(url, "hash"))
}

func isBracketed(host string) bool {
	return strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]")
}
