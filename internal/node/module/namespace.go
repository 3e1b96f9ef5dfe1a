package module

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// A namespace is the object of `import * as name`: a proxy whose sealed target
// has the right keys and attributes, and whose reads are live.
type namespace struct {
	realm          *jsbind.Realm
	object, target *jsbind.Object
	getters        map[string]jsbind.Func
}

func (l *loader) namespaceOf(m *record) *namespace {
	if m.namespace != nil {
		return m.namespace
	}

	n := l.newNamespace()
	m.exportedNames(make(map[*record]bool), func(name string) {
		if source, _ := m.resolveExport(name, nil); source.module != nil {
			n.getters[name] = l.getterOf(source)
		}
	})
	n.seal()
	m.namespace = n
	if m.status == evaluated {
		n.refresh()
	}
	return n
}

func (l *loader) newNamespace() *namespace {
	n := &namespace{realm: l.Realm, target: l.CreateObject(nil), getters: make(map[string]jsbind.Func)}
	n.object = l.VM.ToValue(l.VM.NewProxy(n.target, &goja.ProxyTrapConfig{
		Get: func(_ *jsbind.Object, name string, _ jsbind.Value) jsbind.Value {
			if getter, ok := n.getters[name]; ok {
				return getter.Call(jsbind.Undefined)
			}
			return jsbind.Undefined
		},
		GetOwnPropertyDescriptor: func(_ *jsbind.Object, name string) goja.PropertyDescriptor {
			if !n.getters[name].Valid() {
				return goja.PropertyDescriptor{}
			}
			return goja.PropertyDescriptor{Value: n.read(name), Writable: goja.FLAG_TRUE, Enumerable: goja.FLAG_TRUE, Configurable: goja.FLAG_FALSE}
		},
		Set: func(_ *jsbind.Object, name string, _, _ jsbind.Value) bool {
			return false
		},
		DefineProperty: func(_ *jsbind.Object, name string, wanted goja.PropertyDescriptor) bool {
			return n.getters[name].Valid() && !wanted.IsAccessor() && wanted.Writable != goja.FLAG_FALSE &&
				wanted.Enumerable != goja.FLAG_FALSE && wanted.Configurable != goja.FLAG_TRUE &&
				(wanted.Value == nil || wanted.Value.SameAs(n.read(name)))
		},
	})).(*jsbind.Object)
	return n
}

// seal fixes the set of names.
func (n *namespace) seal() {
	r := n.realm
	for _, name := range slices.Sorted(maps.Keys(n.getters)) {
		r.Check(n.target.DefineDataProperty(name, jsbind.Undefined, goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	}
	r.Check(n.target.DefineDataPropertySymbol(goja.SymToStringTag, r.String("Module"), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	r.Invoke(r.Intrinsic("Object"), "preventExtensions", n.target)
}

// read returns an export, and copies it to the target.
func (n *namespace) read(name string) jsbind.Value {
	value := n.getters[name].Call(jsbind.Undefined)
	jsbind.Set(n.target, name, value)
	return value
}

// refresh copies the exports to the target, where inspection looks. One that a
// cycle has not initialised yet stays undefined.
func (n *namespace) refresh() {
	for name := range n.getters {
		n.realm.Try(func() { n.read(name) })
	}
}

// Bindings returns functions that read the exports of an imported module, at less cost than its
// namespace does. It gives nil for any other object.
func Bindings(r *jsbind.Realm, object *jsbind.Object) map[string]jsbind.Func {
	for _, m := range loaderOf(r).records {
		if m.namespace != nil && m.namespace.object == object {
			return m.namespace.getters
		}
	}
	return nil
}
