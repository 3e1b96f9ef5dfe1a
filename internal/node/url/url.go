// Package url is node:url: URL and URLSearchParams, file URLs, and the legacy
// parser. The URL Standard itself is in package weburl.
package url

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

// state is that of a URL object.
type state struct {
	weburl.URL
	params       *searchParams // nil until searchParams is read
	paramsObject *jsbind.Object
}

// current returns the URL with any changes made through searchParams.
func (s *state) current() *weburl.URL {
	if s.params != nil && s.params.changed {
		s.params.changed = false
		s.Query = ""
		if len(s.params.list) > 0 {
			s.Query = "?" + weburl.FormatForm(s.params.list)
		}
	}
	return &s.URL
}

// InspectHead implements inspect.Headed.
func (s *state) InspectHead() string { return s.current().String() }

// DeepEqual implements deepequal.Comparable.
func (s *state) DeepEqual(other jsbind.Value) bool {
	that := jsbind.StateOf[state](other)
	return that != nil && that.current().String() == s.current().String()
}

// classes holds a realm's URL and URLSearchParams.
type classes struct {
	*jsbind.Realm
	url      *jsbind.Class[state]
	params   *jsbind.Class[searchParams]
	iterator *jsbind.Class[paramsIterator]

	// A server resolves every request against the same base.
	lastBaseText string
	lastBase     weburl.URL
}

func classesOf(r *jsbind.Realm) *classes {
	return jsbind.Shared(r, func(u *classes, r *jsbind.Realm) {
		u.Realm = r
		u.defineURL()
		u.defineSearchParams()
	})
}

// Constructor returns the URL class.
func Constructor(r *jsbind.Realm) jsbind.Value { return classesOf(r).url.Constructor }

// SearchParamsConstructor returns the URLSearchParams class.
func SearchParamsConstructor(r *jsbind.Realm) jsbind.Value { return classesOf(r).params.Constructor }

// Is reports whether v is a URL, or one of another implementation.
func Is(v jsbind.Value) bool {
	return jsbind.StateOf[state](v) != nil ||
		jsbind.Get(v, "href").ToBoolean() && jsbind.Get(v, "protocol").ToBoolean() &&
			goja.IsUndefined(jsbind.Get(v, "auth")) && goja.IsUndefined(jsbind.Get(v, "path"))
}

// Module builds node:url.
func Module(r *jsbind.Realm) jsbind.Value {
	u, exports := classesOf(r), r.NewObject()
	addLegacy(r, exports)
	jsbind.Define(exports, "URL", u.url.Constructor)
	jsbind.Define(exports, "URLSearchParams", u.params.Constructor)
	r.Lazy(exports, "URLPattern", func() jsbind.Value { return PatternConstructor(r) })
	r.Method(exports, "domainToASCII", 1, func(c jsbind.Call) jsbind.Value { return r.String(u.domain(c)) })
	r.Method(exports, "domainToUnicode", 1, func(c jsbind.Call) jsbind.Value { return r.String(weburl.ToUnicode(u.domain(c))) })
	u.addFileFunctions(exports)
	r.Method(exports, "urlToHttpOptions", 1, func(c jsbind.Call) jsbind.Value { return toHTTPOptions(r, c.Argument(0)) })
	return exports
}

func (u *classes) domain(c jsbind.Call) string {
	u.require(c, "domain")
	holder := weburl.URL{Scheme: "ws"}
	holder.SetHost(u.text(c.Argument(0)), false)
	return holder.Host
}

func (u *classes) text(v jsbind.Value) string { return u.ToString(v).String() }

// require throws unless the call has the named arguments.
func (u *classes) require(c jsbind.Call, names ...string) {
	if len(c.Arguments) < len(names) {
		panic(u.MissingArgs(names...))
	}
}

// parse returns nil if the input or the base is invalid.
func (u *classes) parse(input, baseValue jsbind.Value) *state {
	text := u.text(input)
	var base *weburl.URL
	if !goja.IsUndefined(baseValue) {
		if baseText := u.text(baseValue); baseText != u.lastBaseText || baseText == "" {
			parsed, ok := weburl.Parse(baseText, nil)
			if !ok {
				return nil
			}
			u.lastBaseText, u.lastBase = baseText, parsed
		}
		base = &u.lastBase
	}
	if parsed, ok := weburl.Parse(text, base); ok {
		return &state{URL: parsed}
	}
	return nil
}

func (u *classes) mustParse(input, base jsbind.Value) *state {
	parsed := u.parse(input, base)
	if parsed == nil {
		err := invalidURL(u.Realm, u.text(input))
		if !goja.IsUndefined(base) {
			jsbind.Define(err, "base", u.ToString(base))
		}
		panic(err)
	}
	return parsed
}

func invalidURL(r *jsbind.Realm, input string) *jsbind.Object {
	err := r.NewError("TypeError", "Invalid URL")
	jsbind.Define(err, "code", r.String("ERR_INVALID_URL"))
	jsbind.Define(err, "input", r.String(input))
	return err
}

func (u *classes) defineURL() {
	u.url = jsbind.NewClass[state](u.Realm, jsbind.ClassSpec{
		Name: "URL", Length: 1, Style: jsbind.Strict,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			u.require(c, "url")
			jsbind.Attach(this, u.mustParse(c.Argument(0), c.Argument(1)))
		},
	})
	u.Check(u.url.Prototype.DefineDataPropertySymbol(goja.SymToStringTag, u.String("URL"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	href := func(c jsbind.Call) jsbind.Value { return u.String(u.self(c.This).current().String()) }
	u.Method(u.url.Prototype, "toString", 0, href)
	u.defineComponents()
	u.Method(u.url.Prototype, "toJSON", 0, href)
	u.url.SymbolMethod(inspect.Custom(u.Realm), func(_ *state, c jsbind.Call) jsbind.Value {
		if c.Argument(0).ToFloat() < 0 {
			return u.String(jsbind.Get(jsbind.Get(c.This, "constructor"), "name").String() + " {}")
		}
		return inspect.Properties(u.Realm, c, jsbind.Get(jsbind.Get(c.This, "constructor"), "name").String(),
			"href", "origin", "protocol", "username", "password", "host", "hostname", "port",
			"pathname", "search", "searchParams", "hash")
	})

	static := func(name string, native jsbind.Native) *jsbind.Object {
		return u.NewFunction(name, 1, func(c jsbind.Call) jsbind.Value {
			u.require(c, "url")
			return native(c)
		})
	}
	constructor := u.url.Constructor
	jsbind.Define(constructor, "canParse", static("canParse", func(c jsbind.Call) jsbind.Value {
		return u.Bool(u.parse(c.Argument(0), c.Argument(1)) != nil)
	}))
	jsbind.Define(constructor, "parse", static("parse", func(c jsbind.Call) jsbind.Value {
		if parsed := u.parse(c.Argument(0), c.Argument(1)); parsed != nil {
			return u.url.Wrap(parsed)
		}
		return jsbind.Null
	}))
	u.Method(constructor, "createObjectURL", 1, func(c jsbind.Call) jsbind.Value {
		return u.String(buffer.CreateObjectURL(u.Realm, c.Argument(0)))
	})
	jsbind.Define(constructor, "revokeObjectURL", static("revokeObjectURL", func(c jsbind.Call) jsbind.Value {
		buffer.RevokeObjectURL(u.Realm, u.text(c.Argument(0)))
		return jsbind.Undefined
	}))
}

func (u *classes) self(this jsbind.Value) *state {
	self := jsbind.StateOf[state](this)
	if self == nil {
		panic(u.NewError("TypeError", "Cannot read private member: Receiver must be an instance of class URL"))
	}
	return self
}

// accessor defines a property of URL. It has no setter if set is nil.
func (u *classes) accessor(name string, get func(*state) jsbind.Value, set func(*state, string)) {
	getter := u.NewFunction("get "+name, 0, func(c jsbind.Call) jsbind.Value { return get(u.self(c.This)) })
	var setter jsbind.Value
	if set != nil {
		setter = u.NewFunction("set "+name, 1, func(c jsbind.Call) jsbind.Value {
			set(u.self(c.This), u.text(c.Argument(0)))
			return jsbind.Undefined
		})
	}
	u.Check(u.url.Prototype.DefineAccessorProperty(name, getter, setter, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (u *classes) defineComponents() {
	component := func(name string, get func(*state) string, set func(*state, string)) {
		u.accessor(name, func(s *state) jsbind.Value { return u.String(get(s)) }, set)
	}
	// A lone "?" or "#" reads as empty.
	marked := func(text string) string {
		if len(text) == 1 {
			return ""
		}
		return text
	}
	component("href", func(s *state) string { return s.current().String() }, func(s *state, text string) {
		s.URL = u.mustParse(u.String(text), jsbind.Undefined).URL
		s.queryChanged()
	})
	component("origin", (*state).Origin, nil)
	component("protocol", func(s *state) string { return s.Scheme + ":" }, (*state).SetScheme)
	component("username", func(s *state) string { return s.Username }, (*state).SetUsername)
	component("password", func(s *state) string { return s.Password }, (*state).SetPassword)
	component("host", (*state).HostPort, func(s *state, text string) { s.SetHost(text, true) })
	component("hostname", func(s *state) string { return s.Host }, func(s *state, text string) { s.SetHost(text, false) })
	component("port", func(s *state) string { return s.Port }, (*state).SetPort)
	component("pathname", func(s *state) string { return s.Path }, (*state).SetPath)
	component("search", func(s *state) string { return marked(s.current().Query) }, func(s *state, text string) {
		s.SetQuery(text)
		s.queryChanged()
	})
	u.accessor("searchParams", func(s *state) jsbind.Value {
		if s.params == nil {
			s.paramsObject, s.params = u.params.BlankWithState()
			jsbind.Attach(s.paramsObject, s.params)
			s.queryChanged()
		}
		return s.paramsObject
	}, nil)
	component("hash", func(s *state) string { return marked(s.Fragment) }, (*state).SetFragment)
}

func (s *state) queryChanged() {
	if s.params != nil {
		*s.params = searchParams{list: weburl.ParseForm(strings.TrimPrefix(s.Query, "?"))}
	}
}

// textOf reads a property as text, which is empty for a falsy one.
func textOf(object jsbind.Value, name string) string {
	if v := jsbind.Get(object, name); v.ToBoolean() {
		return v.String()
	}
	return ""
}

// decodeComponent is decodeURIComponent, which throws on a malformed escape.
func decodeComponent(r *jsbind.Realm, text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	decode, _ := jsbind.AsFunc(r.Intrinsic("decodeURIComponent"))
	return decode.Call(jsbind.Undefined, r.String(text)).String()
}
