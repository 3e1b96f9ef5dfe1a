package module

import (
	"cmp"
	"strings"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// A hookedModule is what hooks have said of a CommonJS module.
type hookedModule struct {
	url, format string
	source      jsbind.Value // nil until the load hooks have run
}

// resolveRequire runs the resolve hooks for a require, with Module._resolveFilename at their end.
func (l *loader) resolveRequire(specifier string, parent jsbind.Value, isMain bool, options jsbind.Value) (filename string, hooked *hookedModule) {
	usualURL := ""
	fallback := l.NewFunction("nextResolve", 2, func(c jsbind.Call) jsbind.Value {
		l.withConditions(c.Argument(1), func() {
			filename = l.Invoke(l.class, "_resolveFilename", c.Argument(0), parent, l.Bool(isMain), options).String()
		})
		usualURL = l.urlOf(filename)
		result := l.NewObject()
		jsbind.Define(result, "url", l.String(usualURL))
		return result
	})

	context := l.requireContext()
	jsbind.Define(context, "parentURL", l.optional(l.urlOf(text(parent, "filename"))))
	resolved := l.Invoke(l.chains(), "resolveRequire", l.String(specifier), context, fallback)
	hooked = &hookedModule{url: text(resolved, "url"), format: text(resolved, "format")}
	if hooked.url != usualURL {
		filename = filenameOf(resolve.ParseURL(hooked.url))
	}
	return filename, hooked
}

func (l *loader) requireContext() *jsbind.Object {
	context := l.NewObject()
	jsbind.Define(context, "conditions", l.conditions("require"))
	jsbind.Define(context, "importAttributes", jsbind.Undefined)
	return context
}

// requireThroughHooks is Module._load while hooks see requires.
func (l *loader) requireThroughHooks(specifier string, parent jsbind.Value, isMain bool) jsbind.Value {
	filename, hooked := l.resolveRequire(specifier, parent, isMain, jsbind.Undefined)
	if !strings.HasPrefix(hooked.url, "node:") {
		return l.requireResolved(filename, parent, isMain, hooked)
	}
	hooked.format = "builtin"
	l.runLoadHooks(filename, hooked)
	if hooked.format == "builtin" {
		return l.Require(filename)
	}
	return l.requireResolved(hooked.url, parent, isMain, hooked)
}

func (l *loader) runLoadHooks(filename string, hooked *hookedModule) {
	fallback := l.NewFunction("nextLoad", 2, func(c jsbind.Call) jsbind.Value {
		result, content := l.NewObject(), jsbind.Null
		switch address := c.Argument(0).String(); {
		case strings.HasPrefix(address, "node:"):
		case address == hooked.url:
			content = l.String(l.read(filename))
		default:
			content = l.String(l.read(filenameOf(resolve.ParseURL(address))))
		}
		jsbind.Define(result, "format", jsbind.Get(c.Argument(1), "format"))
		jsbind.Define(result, "source", content)
		return result
	})

	context := l.requireContext()
	jsbind.Define(context, "format", l.optional(hooked.format))
	loaded := l.Invoke(l.chains(), "loadRequire", l.String(hooked.url), context, fallback)
	hooked.format, hooked.source = text(loaded, "format"), jsbind.Get(loaded, "source")
}

// sourceOf returns the text and format of a module that require is loading.
func (l *loader) sourceOf(module *jsbind.Object, filename, declared string) (code, kind string) {
	var hooked *hookedModule
	if state := jsbind.OwnStateOf[moduleState](module); state != nil {
		hooked, state.hooked = state.hooked, nil
	}
	if hooked == nil && l.hooks.seesRequires {
		hooked = &hookedModule{url: l.urlOf(filename)}
	}
	if hooked == nil {
		return l.read(filename), declared
	}

	if hooked.source == nil {
		hooked.format = cmp.Or(hooked.format, hookFormat(format(declared), filename))
		l.runLoadHooks(filename, hooked)
	}
	if jsbind.IsNullish(hooked.source) {
		return l.read(filename), hooked.format
	}
	return hooked.source.String(), hooked.format
}
