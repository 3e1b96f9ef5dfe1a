// Package path is node:path, in its POSIX and Windows forms.
package path

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/glob"
	"github.com/gonode/gonode/jsbind"
)

// Module builds node:path, which is path.posix.
func Module(r *jsbind.Realm) jsbind.Value {
	unix := (&binding{r, posix{}}).exports()
	r.Lazy(unix, "win32", func() jsbind.Value {
		windows := (&binding{r, win32{}}).exports()
		jsbind.Define(windows, "win32", windows)
		jsbind.Define(windows, "posix", unix)
		return windows
	})
	jsbind.Define(unix, "posix", unix)
	return unix
}

// Resolve is path.resolve(p), or path.win32.resolve(p).
func Resolve(r *jsbind.Realm, p string, windows bool) string {
	if windows {
		return (&binding{r, win32{}}).absolute(p)
	}
	return (&binding{r, posix{}}).absolute(p)
}

// A binding offers one syntax to a realm.
type binding struct {
	*jsbind.Realm
	syntax syntax
}

// cwd asks process.cwd, which tests and virtual file systems replace.
func (b *binding) cwd() string {
	return b.Invoke(b.Require("process").(*jsbind.Object), "cwd").String()
}

func (b *binding) absolute(p string) string {
	return b.syntax.resolve(1, func(int) string { return p }, b.cwd)
}

func (b *binding) path(c jsbind.Call) string { return b.CheckString(c.Argument(0), "path") }

func (b *binding) exports() *jsbind.Object {
	s, exports := b.syntax, b.NewObject()
	add := func(name string, length int, function func(c jsbind.Call) string) {
		b.Method(exports, name, length, func(c jsbind.Call) jsbind.Value { return b.String(function(c)) })
	}
	add("resolve", 0, b.resolve)
	add("normalize", 1, func(c jsbind.Call) string { return s.normalize(b.path(c)) })
	b.Method(exports, "isAbsolute", 1, func(c jsbind.Call) jsbind.Value { return b.Bool(s.isAbsolute(b.path(c))) })
	add("join", 0, b.join)
	add("relative", 2, func(c jsbind.Call) string {
		from, to := b.CheckString(c.Argument(0), "from"), b.CheckString(c.Argument(1), "to")
		return s.relative(b.absolute(from), b.absolute(to))
	})
	namespaced := b.Method(exports, "toNamespacedPath", 1, func(c jsbind.Call) jsbind.Value {
		if !goja.IsString(c.Argument(0)) {
			return c.Argument(0)
		}
		return b.String(s.toNamespaced(b.path(c), b.cwd))
	})
	add("dirname", 1, func(c jsbind.Call) string { return s.dirname(b.path(c)) })
	add("basename", 2, func(c jsbind.Call) string {
		suffix := ""
		if !goja.IsUndefined(c.Argument(1)) {
			suffix = b.CheckString(c.Argument(1), "suffix")
		}
		return basename(s, b.path(c), suffix)
	})
	add("extname", 1, func(c jsbind.Call) string { return extension(basename(s, b.path(c), "")) })
	add("format", 1, b.format)
	b.Method(exports, "parse", 1, b.parse)
	b.Method(exports, "matchesGlob", 2, b.matchesGlob)
	jsbind.Define(exports, "sep", b.String(s.separator()))
	jsbind.Define(exports, "delimiter", b.String(s.delimiter()))
	jsbind.Define(exports, "_makeLong", namespaced)
	return exports
}

func (b *binding) resolve(c jsbind.Call) string {
	return b.syntax.resolve(len(c.Arguments), func(i int) string {
		if !goja.IsString(c.Arguments[i]) {
			panic(b.InvalidArgType("paths["+strconv.Itoa(i)+"]", c.Arguments[i], "string"))
		}
		return c.Arguments[i].String()
	}, b.cwd)
}

func (b *binding) join(c jsbind.Call) string {
	parts := make([]string, 0, len(c.Arguments))
	for _, argument := range c.Arguments {
		if part := b.CheckString(argument, "path"); part != "" {
			parts = append(parts, part)
		}
	}
	return b.syntax.join(parts)
}

func (b *binding) parse(c jsbind.Call) jsbind.Value {
	root, dir, base := split(b.syntax, b.path(c))
	ext := extension(base)
	return objects.Fill(b.NewObject(), []string{"root", "dir", "base", "ext", "name"},
		b.String(root), b.String(dir), b.String(base), b.String(ext), b.String(strings.TrimSuffix(base, ext)))
}

func (b *binding) format(c jsbind.Call) string {
	parts := b.CheckObject(c.Argument(0), "pathObject")
	part := func(name string) string {
		if v := parts.Get(name); jsbind.Truthy(v) {
			return v.String()
		}
		return ""
	}
	root, dir, base := part("root"), part("dir"), part("base")
	if base == "" {
		base = part("name")
		if part("ext") != "" {
			base += "." + strings.TrimPrefix(part("ext"), ".")
		}
	}
	if dir == "" || dir == root {
		return root + base
	}
	return dir + b.syntax.separator() + base
}

func (b *binding) matchesGlob(c jsbind.Call) jsbind.Value {
	path := strings.ReplaceAll(b.path(c), b.syntax.separator(), "/")
	patterns, err := glob.Compile(b.CheckString(c.Argument(1), "pattern"))
	if err != nil {
		panic(b.NewError("TypeError", err.Error()))
	}
	return b.Bool(slices.ContainsFunc(patterns, func(p glob.Pattern) bool { return p.Match(path) }))
}
