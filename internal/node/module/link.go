package module

import (
	"fmt"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/jsbind"
)

// A binding is the variable or namespace that an export finally refers to.
type binding struct {
	module *record
	name   string // an own export, or transform.Namespace
}

// link loads everything that a module imports, and binds the imported names. If
// it throws, no module is left half linked.
func (l *loader) link(root *record) {
	var graph []*record
	seen := make(map[*record]bool)

	var visit func(m *record)
	visit = func(m *record) {
		if m.compiled == nil || m.linked || seen[m] {
			return
		}
		seen[m] = true
		m.forwarded = nil
		if m.context == nil {
			l.loadDependencies(m)
		}
		for _, dependency := range m.dependencies {
			visit(dependency)
		}
		graph = append(graph, m)
	}
	visit(root)

	imports := make([][]binding, len(graph))
	for i, m := range graph {
		for _, reexport := range m.compiled.Reexports {
			l.resolveImport(m, reexport.Import)
		}
		for _, entry := range m.compiled.Imports {
			imports[i] = append(imports[i], l.resolveImport(m, entry))
		}
	}
	for i, m := range graph {
		l.bind(m, imports[i])
	}
}

func (l *loader) loadDependencies(m *record) {
	m.dependencies = m.dependencies[:0]
	for _, request := range m.compiled.Requests {
		m.dependencies = append(m.dependencies, l.load(request, m.url))
	}
}

func (l *loader) bind(m *record, imports []binding) {
	values := make([]jsbind.Value, len(imports))
	for i, source := range imports {
		if m.compiled.Imports[i].Name == transform.Namespace {
			values[i] = l.namespaceOf(source.module).object
			continue
		}
		getter := l.getterOf(source)
		if source.module.refresh != nil {
			getter.Call(jsbind.Undefined) // Later changes to a built-in must not show.
		}
		values[i] = getter.Object
	}
	l.Invoke(m.generator, "next", l.NewArray(values...))
	m.linked = true
}

func (l *loader) getterOf(source binding) jsbind.Func {
	if source.name != transform.Namespace {
		return source.module.getters[source.name]
	}
	return l.NewFunc(func(jsbind.Call) jsbind.Value { return l.namespaceOf(source.module).object })
}

// resolveImport returns the binding of an import, or throws a SyntaxError at it.
func (l *loader) resolveImport(m *record, entry transform.Import) binding {
	source, specifier := m.dependencies[entry.Request], m.compiled.Requests[entry.Request].Specifier
	found, ambiguous := source.resolveExport(entry.Name, nil)
	if found.module != nil {
		return found
	}

	message := fmt.Sprintf("The requested module '%s' does not provide an export named '%s'", specifier, entry.Name)
	if ambiguous {
		message = fmt.Sprintf("The requested module '%s' contains conflicting star exports for name '%s'", specifier, entry.Name)
	} else if source.getters[wholeExports].Valid() && source.compiled == nil {
		message = fmt.Sprintf("Named export '%[2]s' not found. The requested module '%[1]s' is a CommonJS module, "+
			"which may not support all module.exports as named exports.\n"+
			"CommonJS modules can always be imported via the default export, for example using:\n\n"+
			"import pkg from '%[1]s';\nconst { %[2]s } = pkg;\n", specifier, entry.Name)
	}
	l.check(m.compiled.ErrorAt(entry, message))
	return found
}

// resolveExport follows a name through re-exports. The result has no module if
// the name is missing, circular or ambiguous. seen may be nil.
func (m *record) resolveExport(name string, seen map[binding]bool) (found binding, ambiguous bool) {
	here := binding{m, name}
	if name == transform.Namespace || m.getters[name].Valid() {
		return here, false
	}
	if m.compiled == nil || seen[here] {
		return binding{}, false
	}
	if seen == nil {
		seen = make(map[binding]bool)
	}
	seen[here] = true

	forwarded := m.forwarding()
	if reexport, ok := forwarded.named[name]; ok {
		return m.dependencies[reexport.Request].resolveExport(reexport.Name, seen)
	}
	if name == "default" {
		return binding{}, false
	}

	for _, source := range forwarded.starred[name] {
		candidate, ambiguous := source.resolveExport(name, seen)
		if ambiguous || candidate.module != nil && found.module != nil && candidate != found {
			return binding{}, true
		}
		if candidate.module != nil {
			found = candidate
		}
	}
	return found, false
}

// forwards says where a module's re-exported names may come from, so that an index
// of thousands of modules is not searched for each name.
type forwards struct {
	named   map[string]transform.Import
	starred map[string][]*record
}

func (m *record) forwarding() *forwards {
	if m.forwarded != nil {
		return m.forwarded
	}
	f := &forwards{named: make(map[string]transform.Import), starred: make(map[string][]*record)}
	for _, reexport := range m.compiled.Reexports {
		f.named[reexport.As] = reexport.Import
	}
	for _, star := range m.compiled.Stars {
		source := m.dependencies[star]
		source.exportedNames(make(map[*record]bool), func(name string) { f.starred[name] = append(f.starred[name], source) })
	}
	m.forwarded = f
	return f
}

// exportedNames visits every name that a module may export, some more than once.
func (m *record) exportedNames(seen map[*record]bool, visit func(name string)) {
	if seen[m] {
		return
	}
	seen[m] = true

	for name := range m.getters {
		visit(name)
	}
	if m.compiled != nil {
		for _, reexport := range m.compiled.Reexports {
			visit(reexport.As)
		}
		for _, star := range m.compiled.Stars {
			m.dependencies[star].exportedNames(seen, visit)
		}
	}
}
