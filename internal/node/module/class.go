package module

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/jsbind"
)

// moduleState is the Go side of a CommonJS module object.
type moduleState struct {
	parent jsbind.Value

	// unwatch is set while the exports warn of reads from within a cycle.
	unwatch func()

	// hooked is what hooks have said of the module, until its source is read.
	hooked *hookedModule
}

// defineClass makes the part of the Module class that loading itself uses.
func (l *loader) defineClass() {
	class := jsbind.NewClass[moduleState](l.Realm, jsbind.ClassSpec{Name: "Module", Style: jsbind.Mixin, Init: l.initModule})
	l.class, l.prototype = class.Constructor, class.Prototype

	class.Accessor("parent", func(m *moduleState) jsbind.Value {
		l.warnOfParent()
		return m.parent
	}, func(m *moduleState, parent jsbind.Value) {
		l.warnOfParent()
		m.parent = parent
	})
	class.Getter("isPreloading", func(*moduleState) jsbind.Value { return l.Bool(l.preloading) })
	l.Method(l.prototype, "load", 1, l.loadFile)
	l.Method(l.prototype, "require", 1, l.requireFrom)
	l.Method(l.prototype, "_compile", 3, l.compile)

	extensions := l.CreateObject(nil)
	l.Method(extensions, ".js", 2, l.loadJavaScript)
	l.Method(extensions, ".json", 2, l.loadJSON)
	l.Method(extensions, ".node", 2, unsupported.LoadAddon(l.Realm))

	jsbind.Define(l.class, "_cache", l.CreateObject(nil))
	jsbind.Define(l.class, "_extensions", extensions)
	l.Method(l.class, "_load", 3, l.loadRequest)
	l.Method(l.class, "_resolveFilename", 4, l.resolveFilename)
	l.Method(l.class, "_resolveLookupPaths", 2, func(c jsbind.Call) jsbind.Value {
		if specifier := c.Argument(0).String(); !l.IsBuiltin(specifier) {
			return l.Strings(l.lookupPaths(specifier, c.Argument(1)))
		}
		return jsbind.Null
	})
	l.Method(l.class, "_nodeModulePaths", 1, func(c jsbind.Call) jsbind.Value {
		return l.Strings(resolve.NodeModulePaths(l.Host.Abs(l.CheckString(c.Argument(0), "from"))))
	})
	l.Method(l.class, "runMain", 0, func(c jsbind.Call) jsbind.Value {
		main := c.Argument(0)
		if jsbind.IsUndefined(main) {
			main = jsbind.Get(jsbind.Get(l.Require("process"), "argv"), "1")
		}
		l.runMain(l.Host.Abs(main.String()))
		return nil
	})
}

func (l *loader) initModule(this *jsbind.Object, c jsbind.Call) {
	id := ""
	if !jsbind.IsUndefined(c.Argument(0)) {
		id = c.Argument(0).String()
	}
	jsbind.Attach(this, &moduleState{parent: c.Argument(1)})
	jsbind.Define(this, "id", l.String(id))
	jsbind.Define(this, "path", l.String(path.Dir(id)))
	jsbind.Define(this, "exports", l.NewObject())
	jsbind.Define(this, "filename", jsbind.Null)
	jsbind.Define(this, "loaded", l.Bool(false))
	jsbind.Define(this, "children", l.NewArray())
	if siblings, ok := jsbind.Get(c.Argument(1), "children").(*jsbind.Object); ok {
		l.Invoke(siblings, "push", this)
	}
}

// adopt lists a module that is already loaded among the children of another parent.
func (l *loader) adopt(parent jsbind.Value, child *jsbind.Object) {
	children, ok := jsbind.Get(parent, "children").(*jsbind.Object)
	if !ok {
		return
	}
	known, dense := objects.Elements(children)
	if !dense {
		known = jsbind.Items(children)
	}
	for _, other := range known {
		if object, _ := other.(*jsbind.Object); object == child {
			return
		}
	}
	l.Invoke(children, "push", child)
}

func (l *loader) removeChild(parent, child jsbind.Value) {
	if children, ok := jsbind.Get(parent, "children").(*jsbind.Object); ok {
		if i := slices.Index(jsbind.Items(children), child); i >= 0 {
			l.Invoke(children, "splice", l.Int(i), l.Int(1))
		}
	}
}

func (l *loader) warnOfParent() {
	if l.Host.HasFlag("pending-deprecation") {
		l.Deprecate("DEP0144", "module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.")
	}
}

// moduleAt makes a module that stands for a file without loading it.
func (l *loader) moduleAt(filename string) *jsbind.Object {
	module := l.Construct(l.class, l.String(filename))
	l.place(module, filename)
	return module
}

func (l *loader) place(module *jsbind.Object, filename string) {
	jsbind.Set(module, "filename", l.String(filename))
	jsbind.Define(module, "paths", l.Invoke(l.class, "_nodeModulePaths", l.String(path.Dir(filename))))
}

// table returns Module._cache or Module._extensions, which tools may replace.
func (l *loader) table(name string) *jsbind.Object {
	return jsbind.Get(l.class, name).ToObject(l.VM)
}

func (l *loader) extensions() []string {
	return l.table("_extensions").Keys()
}

// initPaths finds the directories that require searches after node_modules.
func (l *loader) initPaths() {
	l.globalPaths = nil
	for directory := range strings.SplitSeq(l.Host.Env.Get("NODE_PATH"), ":") {
		if directory != "" {
			l.globalPaths = append(l.globalPaths, directory)
		}
	}
	if home := l.Host.Env.Get("HOME"); home != "" {
		l.globalPaths = append(l.globalPaths, path.Join(home, ".node_modules"), path.Join(home, ".node_libraries"))
	}
	l.globalPaths = append(l.globalPaths, path.Join(cmp.Or(l.Host.ExecPath, "/"), "../../lib/node"))
	jsbind.Define(l.class, "globalPaths", l.Strings(l.globalPaths))
}

// text returns a string property, or "" if it holds anything else.
func text(object jsbind.Value, name string) string {
	if value := jsbind.Get(object, name); goja.IsString(value) {
		return value.String()
	}
	return ""
}

// texts returns the items of an array as strings.
func texts(array jsbind.Value) (items []string) {
	if object, ok := array.(*jsbind.Object); ok {
		for _, item := range jsbind.Items(object) {
			items = append(items, item.String())
		}
	}
	return items
}
