package webassembly

import (
	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

type global struct {
	external
	links    *linkGroup
	variable api.Global
}

func newGlobal(e external, links *linkGroup) *global {
	g := &global{e, links, e.owner.ExportedGlobal(e.name)}
	if isReference(e.Value) {
		links.root().globals = append(links.root().globals, g)
	}
	return g
}

func (m *module) makeGlobal(t wasmbinary.Type, links *linkGroup, bits uint64) *global {
	if !t.Mutable && (!isReference(t.Value) || bits == 0) {
		held, err := hold(m.ctx, wasmbinary.Constant(t.Value, bits), nil)
		m.Check(err)
		return newGlobal(external{held, t}, links)
	}
	// No instruction spells a reference, so wazero's global is mutable even if this one is not.
	variable := m.define(m.ctx, wasmbinary.Type{Kind: wasmbinary.Global, Value: t.Value, Mutable: true})
	g := newGlobal(external{variable.export, t}, links)
	g.variable.(api.MutableGlobal).Set(bits)
	return g
}

func (m *module) defineGlobal() {
	m.globals = newClass[global](m, "Global", func(this *jsbind.Object, c jsbind.Call) {
		t := wasmbinary.Type{Kind: wasmbinary.Global, Mutable: jsbind.Truthy(jsbind.Get(c.Argument(0), "mutable"))}
		t.Value = m.valueType(jsbind.Get(c.Argument(0), "value"), "WebAssembly.Global(): Descriptor property 'value' must be a WebAssembly type")
		links := newLinkGroup()
		jsbind.Attach(this, m.makeGlobal(t, links, m.encodeOptional(links, t.Value, c.Argument(1))))
	})
	read := func(g *global) jsbind.Value { return m.decode(g.links, g.Value, g.variable.Get()) }
	m.globals.Method("valueOf", 0, func(g *global, _ jsbind.Call) jsbind.Value { return read(g) })
	m.globals.Accessor("value", read, func(g *global, value jsbind.Value) {
		if !g.Mutable {
			panic(m.typeError("set WebAssembly.Global.value: Can't set the value of an immutable global."))
		}
		g.variable.(api.MutableGlobal).Set(m.encode(g.links, g.Value, value))
	})
}

type tag struct{ external }

func (m *module) defineTag() {
	m.tags = newClass[tag](m, "Tag", func(this *jsbind.Object, c jsbind.Call) {
		t := wasmbinary.Type{Kind: wasmbinary.Tag}
		for _, name := range m.iterate(jsbind.Get(c.Argument(0), "parameters")) {
			t.Signature.Params = append(t.Signature.Params, m.valueType(name, "WebAssembly.Tag(): parameter must be a value type"))
		}
		jsbind.Attach(this, &tag{m.define(m.ctx, t)})
	})
}
