// Package util is node:util and node:util/types, with TextEncoder and TextDecoder.
package util

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/lib/diff"
	"github.com/gonode/gonode/internal/lib/dotenv"
	"github.com/gonode/gonode/internal/lib/terminal"
	"github.com/gonode/gonode/internal/node/util/deepequal"
	"github.com/gonode/gonode/internal/node/util/inspect"
	"github.com/gonode/gonode/jsbind"
)

//go:embed wrappers.js
var wrappersSource string

var wrappersScript = jsbind.NewScript("node:internal/util", wrappersSource)

type (
	value  = jsbind.Value
	object = jsbind.Object
)

// module is a realm's util.
type module struct {
	*jsbind.Realm
	exports *object
}

// Module builds node:util.
func Module(r *jsbind.Realm) value {
	m := &module{Realm: r, exports: r.NewObject()}
	jsbind.Define(m.exports, "inspect", inspect.Function(r))
	m.add("format", 0, func(c jsbind.Call) value { return r.String(inspect.Format(r, c.Arguments)) })
	m.add("formatWithOptions", 1, m.formatWithOptions)
	m.add("styleText", 2, m.styleText)
	m.add("stripVTControlCharacters", 1, func(c jsbind.Call) value {
		return r.String(terminal.StripEscapes(r.CheckString(c.Argument(0), "str")))
	})
	m.add("toUSVString", 1, func(c jsbind.Call) value { return r.String(r.ToString(c.Argument(0)).String()) })
	m.add("isDeepStrictEqual", 3, m.isDeepStrictEqual)
	m.add("diff", 2, m.diff)
	m.add("inherits", 2, m.inherits)
	m.add("getCallSites", 0, m.getCallSites)
	m.add("parseArgs", 0, m.parseArgs)
	m.add("parseEnv", 1, m.parseEnv)
	jsbind.Define(m.exports, "debug", m.add("debuglog", 2, m.debuglog))
	m.addSystemErrors()
	m.addTransferableAbort()

	var wrappers value
	for _, name := range [...]string{
		"promisify", "callbackify", "deprecate", "aborted", "isArray", "_extend",
	} {
		r.Lazy(m.exports, name, func() value {
			if wrappers == nil {
				wrappers = wrappersScript.Run(r, r.NewFunction("", 2, m.promisified))
			}
			return jsbind.Get(wrappers, name)
		})
	}
	r.Lazy(m.exports, "types", func() value { return r.Require("util/types") })
	r.Lazy(m.exports, "TextEncoder", func() value { return TextEncoder(r) })
	r.Lazy(m.exports, "TextDecoder", func() value { return TextDecoder(r) })
	r.Lazy(m.exports, "MIMEType", func() value { return mimeClassesOf(r).types.Constructor })
	r.Lazy(m.exports, "MIMEParams", func() value { return mimeClassesOf(r).params.Constructor })
	return m.exports
}

func (m *module) add(name string, length int, native jsbind.Native) *object {
	return m.Method(m.exports, name, length, native)
}

func (m *module) formatWithOptions(c jsbind.Call) value {
	if !jsbind.IsArray(c.Argument(0)) {
		m.CheckObject(c.Argument(0), "inspectOptions")
	}
	options := inspect.Defaults(m.Realm)
	options.Merge(c.Argument(0))
	return m.String(inspect.FormatWith(m.Realm, jsbind.Rest(c, 1), options))
}

func (m *module) isDeepStrictEqual(c jsbind.Call) value {
	mode := deepequal.Strict
	if skipPrototype := c.Argument(2); skipPrototype.ToBoolean() {
		mode = deepequal.AnyPrototype
	}
	return m.Bool(deepequal.Equal(m.Realm, mode, c.Argument(0), c.Argument(1)))
}

func (m *module) diff(c jsbind.Call) value {
	if c.Argument(0).StrictEquals(c.Argument(1)) {
		return m.NewArray()
	}
	items := func(v value, name string) (items []value) {
		if jsbind.IsArray(v) {
			items = jsbind.Items(v.(*object))
			for i, item := range items {
				m.CheckString(item, name+"["+m.Int(i).String()+"]")
			}
			return items
		}
		m.CheckString(v, name)
		return jsbind.Items(v.ToObject(m.VM))
	}
	actual, expected := items(c.Argument(0), "actual"), items(c.Argument(1), "expected")
	var entries []value
	for _, edit := range diff.Edits(len(actual), len(expected), func(a, e int) bool { return actual[a].SameAs(expected[e]) }) {
		if edit.Side == diff.Expected {
			entries = append(entries, m.NewArray(m.Int(int(edit.Side)), expected[edit.Expected]))
		} else {
			entries = append(entries, m.NewArray(m.Int(int(edit.Side)), actual[edit.Actual]))
		}
	}
	return m.NewArray(entries...)
}

func (m *module) inherits(c jsbind.Call) value {
	for i, name := range [...]string{"ctor", "superCtor"} {
		if jsbind.IsNullish(c.Argument(i)) {
			panic(m.InvalidArgType(name, c.Argument(i), "Function"))
		}
	}
	child, parent := c.Argument(0).ToObject(m.VM), c.Argument(1)
	prototype := jsbind.Get(parent, "prototype")
	if goja.IsUndefined(prototype) {
		panic(m.InvalidArgType("superCtor.prototype", prototype, "Object"))
	}
	jsbind.DefineHidden(child, "super_", parent)
	m.Invoke(m.Intrinsic("Object"), "setPrototypeOf", jsbind.Get(child, "prototype"), prototype)
	return jsbind.Undefined
}

func (m *module) getCallSites(c jsbind.Call) value {
	count, options := c.Argument(0), c.Argument(1)
	if _, isOptions := count.(*object); isOptions && goja.IsUndefined(options) {
		count, options = jsbind.Undefined, count
	}
	if !goja.IsUndefined(options) {
		m.BoolOption(m.CheckObject(options, "options"), "sourceMap", false)
	}
	limit := 10.0
	if !goja.IsUndefined(count) {
		limit = m.CheckNumber(count, "frameCount")
		if !(limit >= 1 && limit <= 200) {
			panic(m.OutOfRange("frameCount", ">= 1 && <= 200", count))
		}
	}
	return m.Engine.Stack.CallSites(int(limit))
}

func (m *module) parseEnv(c jsbind.Call) value {
	variables, result := dotenv.Parse(m.CheckString(c.Argument(0), "content")), m.NewObject()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		jsbind.Define(result, name, m.String(variables[name]))
	}
	return result
}

// debugEnabled reports whether NODE_DEBUG, a list of patterns with "*", names a section.
func debugEnabled(patterns, section string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(patterns), ","), func(pattern string) bool {
		return pattern != "" && matchesWildcards(pattern, section)
	})
}

func matchesWildcards(pattern, text string) bool {
	literal, rest, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !wild {
		return ok && text == ""
	}
	for skipped := range len(text) + 1 {
		if matchesWildcards(rest, text[skipped:]) {
			return true
		}
	}
	return false
}

func (m *module) debuglog(c jsbind.Call) value {
	section := strings.ToUpper(c.Argument(0).String())
	enabled := debugEnabled(m.Host.Env.Get("NODE_DEBUG"), section)
	onFirstUse, _ := jsbind.AsFunc(c.Argument(1))
	var logger *object
	logger = m.NewFunction("logger", 0, func(c jsbind.Call) value {
		if callback := onFirstUse; callback.Valid() {
			onFirstUse = jsbind.Func{}
			callback.Call(jsbind.Undefined, logger)
		}
		if enabled {
			process := m.Require("process")
			line := section + " " + jsbind.Get(process, "pid").String() + ": " + inspect.Format(m.Realm, c.Arguments)
			m.Invoke(jsbind.Get(process, "stderr").ToObject(m.VM), "write", m.String(line+"\n"))
		}
		return jsbind.Undefined
	})
	m.Accessor(logger, "enabled", func(value) value { return m.Bool(enabled) }, nil)
	return logger
}

// Sys builds node:sys, the old name of node:util.
func Sys(r *jsbind.Realm) value {
	r.Deprecate("DEP0025", "sys is deprecated. Use `node:util` instead.")
	return r.Require("util")
}
