package webassembly

import (
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

type instance struct {
	api.Module
	source  *compiled
	links   *linkGroup
	exports *jsbind.Object

	storage   *storage
	functions map[uint32]*function
	// objects holds the tables, memory, globals and tags that have a JavaScript object.
	objects map[wasmbinary.Item]*jsbind.Object
}

func (m *module) defineInstance() {
	m.instances = newClass[instance](m, "Instance", func(this *jsbind.Object, c jsbind.Call) {
		jsbind.Attach(this, m.newInstance(m.checkModule(c.Argument(0), "WebAssembly.Instance()"), c.Argument(1)))
	})
	m.instances.Getter("exports", func(i *instance) jsbind.Value { return i.exports })
}

func (m *module) newInstance(source *compiled, imports jsbind.Value) *instance {
	isShared := slices.ContainsFunc(source.Types[wasmbinary.Memory], func(t wasmbinary.Type) bool { return t.Limits.Shared })
	i := &instance{
		source:    source,
		links:     newLinkGroup(),
		storage:   &storage{realm: m.Realm, isShared: isShared},
		functions: map[uint32]*function{},
		objects:   map[wasmbinary.Item]*jsbind.Object{},
	}
	i.links.instances = append(i.links.instances, i)
	providers := m.link(i, imports)

	var err error
	i.Module, err = instantiate(i.storage.backing(m.ctx), source.code, wazero.NewModuleConfig(), func(name string) api.Module {
		return providers[name]
	})
	if err != nil {
		class := "RuntimeError"
		if strings.HasPrefix(err.Error(), "import ") {
			class = "LinkError"
		}
		m.Check(&apiError{class, "WebAssembly.Instance(): " + err.Error()})
	}
	m.enrolReferences(i)

	i.exports = m.CreateObject(nil)
	for _, exported := range source.Exports {
		jsbind.DefineConstant(i.exports, exported.Name, m.objectFor(i, exported.Item))
	}
	m.Invoke(m.Intrinsic("Object"), "freeze", i.exports)
	if source.Start != nil {
		m.call(i.function(source.Start.Index), jsbind.Call{})
	}
	return i
}

// enrolReferences tells the instance's group where references are kept, and reads back those that
// instantiation has put in tables, before any code can move them.
func (m *module) enrolReferences(i *instance) {
	for _, kind := range []wasmbinary.Kind{wasmbinary.Table, wasmbinary.Global} {
		for index, t := range i.source.Types[kind] {
			if isReference(t.Value) {
				m.objectFor(i, wasmbinary.Item{Kind: kind, Index: uint32(index)})
			}
		}
	}
	known := i.links.root().functions
	// Where segments overlap, the last has won.
	for _, placement := range slices.Backward(i.source.Placements) {
		if len(placement.Functions) == 0 {
			continue
		}
		t := m.tableFor(i, placement.Table)
		offset := uint32(i.ExportedGlobal(placement.Offset.ExportName()).Get())
		if int(offset)+len(placement.Functions) > int(t.length(m)) {
			m.Check(&apiError{"RuntimeError", "WebAssembly.Instance(): table index is out of bounds"})
		}
		for slot, index := range placement.Functions {
			reference := t.get(m, offset+uint32(slot))
			if index == wasmbinary.NoFunction || reference == 0 || known[reference] != nil {
				continue
			}
			known[reference] = i.function(index)
			if known[reference].reference == 0 {
				known[reference].reference = reference
			}
		}
	}
}

func (m *module) tableFor(i *instance, item wasmbinary.Item) *table {
	if object := i.objects[item]; object != nil {
		return jsbind.StateOf[table](object)
	}
	added := wasmbinary.Type{Kind: wasmbinary.Table, Value: wasmbinary.FuncRef}
	return newTable(external{export{i.Module, item.ExportName()}, added}, i.links)
}

func (i *instance) function(index uint32) *function {
	if i.functions[index] == nil {
		item := wasmbinary.Item{Kind: wasmbinary.Function, Index: index}
		i.functions[index] = &function{instance: i, item: item, signature: i.source.Types[item.Kind][index].Signature}
	}
	return i.functions[index]
}

func (m *module) objectFor(i *instance, item wasmbinary.Item) *jsbind.Object {
	if item.Kind == wasmbinary.Function {
		return m.functionObject(i.function(item.Index))
	}
	if object := i.objects[item]; object != nil {
		return object
	}
	e := external{export{i.Module, item.ExportName()}, i.source.Types[item.Kind][item.Index]}
	switch item.Kind {
	case wasmbinary.Table:
		i.objects[item] = m.tables.Wrap(newTable(e, i.links))
	case wasmbinary.Memory:
		i.objects[item] = m.memories.Blank()
		attachMemory(i.objects[item], e, i.storage)
	case wasmbinary.Global:
		i.objects[item] = m.globals.Wrap(newGlobal(e, i.links))
	default:
		i.objects[item] = m.tags.Wrap(&tag{e})
	}
	return i.objects[item]
}
